"""A reminder reaches each real client's model, once, and is not archived."""

import pytest
from support.helpers import ClaudeLog, session_paths

PROMPT = "Switch the irrigation valve controller from polling to MQTT"
REPLY = "MQTT drops the irrigation valve controller whenever the radio sleeps, so we keep polling."
ERROR = "OSError: libusb backend unavailable on bus 3"
FIX = "apt install libusb-1.0-0"


@pytest.mark.parametrize(
    ("agent", "program"),
    [
        ("claude-code", "claude"),
        ("codex", "codex"),
        ("gemini", "gemini"),
        ("copilot", "copilot"),
        ("qwen", "qwen"),
        ("opencode", "opencode"),
        ("opencode", "opencode2"),
        ("pi", "pi"),
    ],
)
def test_a_prompt_and_a_failure_each_get_one(real_client, home, agent, program):
    client = real_client(agent, program)
    config = home / ".config/jadis/config.toml"
    config.write_text(f"{config.read_text()}\n[reminders]\nin_scripted_runs = true\n")  # The harness types no prompt.
    for tree in ("pear", "plum", "quince", "medlar"):
        ClaudeLog(home, tree, home / "demo").user(f"Prune the {tree} tree").save()
    log = ClaudeLog(home, "valves", home / "demo").user("Is there a better way?").assistant(REPLY)
    log.bash("python pump.py", f"Exit code 1\n{ERROR}", True).bash(FIX).bash("python pump.py").assistant("Done.").save()
    client.jadis("update")

    fails = {"shell": f"sh -c 'echo {ERROR} >&2; exit 1'"}
    last = client.run("ask", "wait", prompt=PROMPT, script={PROMPT: [fails, fails, {"say": "Left as it is."}]})[-1]
    assert (last.count(REPLY), last.count(FIX)) == (1, 1)
    (own,) = [text for path in session_paths(home) if PROMPT in (text := path.read_text())]
    assert REPLY not in own
    assert FIX not in own
