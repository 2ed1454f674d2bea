"""The default reviewer: a small entailment model and the signals that code finds, on this machine."""
