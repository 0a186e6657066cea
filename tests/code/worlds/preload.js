function inPreload() {}
inPreload();
