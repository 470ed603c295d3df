"""Measure search on questions whose answer is known."""
