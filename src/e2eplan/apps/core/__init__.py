"""What all kinds of app share."""
