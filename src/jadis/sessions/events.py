"""Tell a note's event lines from what was said. Every search imports this, so it imports nothing."""

EVENT_STARTS = ("- ran ", "- failed ", "- read ", "- changed ", "- action ")


def without_events(text: str) -> str:
    """Each is left as an empty line, so that the others keep their numbers."""
    return "\n".join("" if line.startswith(EVENT_STARTS) else line for line in text.split("\n"))
