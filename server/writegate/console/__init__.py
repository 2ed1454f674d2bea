"""The console: a web page on loopback for reading decisions, approving them and marking them wrong."""
