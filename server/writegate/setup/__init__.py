"""Adding Writegate to a host's settings, taking it out again, and finding what still goes round it."""
