"""Words and typed values, read the same way in drafts and in sources."""
