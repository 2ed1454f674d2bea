"""Training the local reviewer. Not part of the installed package."""
