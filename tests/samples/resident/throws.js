const settings = null;
settings.load();
