"""Reports, made from evidence alone."""
