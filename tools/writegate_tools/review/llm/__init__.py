"""Review by a language model, through pydantic-ai or through a program."""
