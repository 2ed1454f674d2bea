"""The errors that a caller can act on."""


class WritegateError(Exception):
    """The call could not be carried out. The message names the cause."""


class InvalidInput(WritegateError):
    """An argument is wrong or past a limit. Nothing was stored."""


class LedgerError(WritegateError):
    """The ledger cannot be opened, read or written."""


class ProofError(Exception):
    """A quote or a query proves nothing. The message says why."""
