"""The HTTP service: one Writegate that several callers share."""
