"""From a question to ranked results, each with the excerpt that answers."""
