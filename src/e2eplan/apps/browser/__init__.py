"""Apps whose pages are driven through Playwright."""
