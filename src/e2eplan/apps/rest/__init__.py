"""What an app is still busy with. Each source only records its work, and `counting.py` decides what of it counts."""
