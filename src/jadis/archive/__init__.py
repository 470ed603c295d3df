"""Logs to notes. Nothing else writes to the archive."""
