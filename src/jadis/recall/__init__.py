"""Views of the past that give enough to start working: what was done when, and in which session."""
