"""What the hook can rule out before it reads the config. It must import nothing."""

FEWEST_WORDS = 4

# Codex gives no exit code, so the end of its output is all that can tell of a failure.
_SIGNS_OF_FAILURE = (
    "error",
    "fatal",
    "failed",
    "not found",
    "does not",
    "cannot",
    "no such",
    "denied",
    "refused",
    "exit code",
)


def may_have_a_subject(prompt: str) -> bool:
    """Return False for a slash command, and for a prompt as short as "yes, do it"."""
    words = prompt.split(maxsplit=40)
    if not words or (words[0].startswith(("/", "$", "!")) and words[0][1:].replace("-", "").replace(":", "").isalnum()):
        return False
    return sum(len(word) > 2 for word in words) >= FEWEST_WORDS or (len(prompt) > 12 and max(prompt) > "\u0e00")


def may_have_failed(payload: dict[str, object]) -> bool:
    response = payload.get("tool_response") or payload.get("tool_result")
    output = (
        response.get("llmContent") or response.get("text_result_for_llm") if isinstance(response, dict) else response
    )
    end = output[-300:].lower() if isinstance(output, str) else ""
    if "\nexit code: 0\n" in end or end.endswith(" exit code 0>"):  # Some clients say so when a command works.
        return False
    return bool(payload.get("error")) or any(sign in end for sign in _SIGNS_OF_FAILURE)
