"""Quotes and queries with which an author points at evidence. Code checks each; the author never grades."""

from writegate_tools.proofs.proof import CheckedProofs, Proof, ProofError, check_proofs

__all__ = ["CheckedProofs", "Proof", "ProofError", "check_proofs"]
