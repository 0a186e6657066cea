"""`--watch`: runs the cases that each save affects."""
