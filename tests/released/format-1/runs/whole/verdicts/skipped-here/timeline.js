document.currentScript.timeline = {"journals": {}, "log": [], "files": ["result.json"]};
