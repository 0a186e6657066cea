function beforeClosing() {}
function inFrame() {}
function inPopup() {}

if (location.hash === '#frame') inFrame();
if (location.hash === '#popup') inPopup();
