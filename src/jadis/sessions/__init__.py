"""A session as no client in particular sees it, and its note, written and read back."""
