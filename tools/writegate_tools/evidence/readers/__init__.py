"""One reader for each way that tools print."""
