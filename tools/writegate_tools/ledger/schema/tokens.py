"""Bearer tokens, of which only a hash is kept."""

TABLES: tuple[str, ...] = ()
