"""`writegate scan`: saved conversations, replayed through the hooks' own capture and checks."""
