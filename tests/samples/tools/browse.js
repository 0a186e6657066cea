#!/usr/bin/env node
// Stands in for the user's browser: it opens a link, and follows its redirects.
fetch(process.argv[2]);
