"""Why a proof proves nothing."""


class ProofError(Exception):
    """The message says what is wrong with the quote or the query."""
