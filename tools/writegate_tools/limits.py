"""Every limit on input and time."""

from writegate_tools.errors import InvalidInput

SOURCE_BYTES = 4_000_000
ORIGIN_BYTES = 100_000
DRAFT_BYTES = 100_000
PROOF_BYTES = 10_000
TASK_BYTES = 200
REASON_BYTES = 1_000
CLAIMS_IN_DRAFT = 1_000
CLAIMS_IN_CITE = 100
SOURCES_IN_TASK = 2_000
FILES_BESIDE_DOCUMENTS = 50
NESTING = 200
VERIFICATION_SECONDS = 25.0
REVIEW_SECONDS = 300.0
EVIDENCE_CHARACTERS = 200_000
QUERY_SECONDS = 2.0
QUERY_ROWS = 200
CLOCK_SKEW_SECONDS = 60
IDLE_TASK_SECONDS = 4 * 3600
IDLE_HOOK_SECONDS = 1800
HOOK_PAYLOAD_BYTES = 64_000_000
# JSON may spend six bytes on one byte of a source.
REQUEST_BYTES = 25_000_000
REQUESTS_A_MINUTE = 1_200


def require_within(what: str, text: str, limit: int) -> None:
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise InvalidInput(f"{what} is not valid Unicode: a lone surrogate at position {error.start}") from error
    if size > limit:
        raise InvalidInput(f"{what} is {size:,} bytes, over the limit of {described(limit)}")


def described(limit: int) -> str:
    return next(
        f"{limit // size} {unit}" for size, unit in ((10**6, "MB"), (10**3, "kB"), (1, "bytes")) if limit >= size
    )
