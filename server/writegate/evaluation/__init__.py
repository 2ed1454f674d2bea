"""Measuring a policy and a reviewer on labelled drafts, and fitting the local reviewer to them."""
