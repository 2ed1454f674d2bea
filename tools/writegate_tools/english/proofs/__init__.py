"""Whether an author's quote or query bears on a claim. Code checks each; the author never grades."""

from writegate_tools.english.proofs.proof import CheckedProofs, check_proofs

__all__ = ["CheckedProofs", "check_proofs"]
