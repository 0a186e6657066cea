globalThis.stub = require('electron').app.getName();
