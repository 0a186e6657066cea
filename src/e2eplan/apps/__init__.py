"""Starts, attaches to and stops each kind of app."""
