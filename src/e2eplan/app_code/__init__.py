"""The app's own code: its functions, where they run, and which cases ran them."""
