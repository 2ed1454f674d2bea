"""A Markdown draft as parts, with offsets and tags. No grammar is involved."""
