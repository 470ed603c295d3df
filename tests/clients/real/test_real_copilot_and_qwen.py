"""The real Copilot CLI and Qwen Code, with jadis wired in by `setup` alone."""

import json
import re
import shlex

import pytest
from support.helpers import ClaudeLog, Vault, read_note, said, session_paths

EARLIER = "https://github.com/ada/demo/issues/7"
FILED = "https://github.com/ada/demo/issues/42"  # what the harness's stand-in for gh prints
DEPLOYED = "https://demo-ada.vercel.app"
MAIN = "Fix the flaky retry test and file an issue."
THEIRS = {"copilot": ".copilot/mcp-config.json", "qwen": ".qwen/settings.json"}


def injected(request):
    """Qwen Code escapes the tags."""
    return "\n".join(re.findall(r"(?s)(?:<|&lt;)jadis-memory.*?/jadis-memory", request))


def prompts(home):
    return [text for note in map(read_note, session_paths(home)[1:]) for text in said(note, "person")]


def pointers(client):
    return sorted(line["pointer"] for line in json.loads(client.jadis("actions", "--json")))


@pytest.fixture(params=THEIRS)
def agent(request):
    return request.param


@pytest.fixture
def client(real_client, home, agent):
    Vault(home).write(THEIRS[agent], '{\n  "mcpServers": {}\n}')
    client = real_client(agent, agent)
    earlier = ClaudeLog(home, cwd=home / "demo").user("Report the stalled upload")
    earlier.bash("gh issue create --title 'Upload stalls behind a proxy'", EARLIER).assistant("Reported.").save()
    client.jadis("update")
    return client


def test_it_is_briefed_journalled_archived_searched_and_left_as_it_was(client, home, agent):
    # A deploy's key holds its call's id, so it would be there twice if the hook and the log disagreed.
    # The pauses are for Qwen Code, which may lose the output of a command that ends at once.
    Vault(home).write("vercel", f"#!/bin/sh\necho Production: {DEPLOYED}\nsleep 1\n").chmod(0o755)
    moves = [
        {"shell": "gh issue create --title Flaky --body Twice && sleep 1"},
        {"shell": "~/vercel --prod"},
        {"shell": "cp -r ~/.local/share/jadis/Actions ~/meanwhile"},
        {"say": "Filed."},
    ]
    requests = client.run("main", "wait", script={"Fix the flaky": moves})
    assert injected(requests[-1]).count(EARLIER) == 1
    meanwhile = "".join(path.read_text() for path in (home / "meanwhile").iterdir())
    assert FILED in meanwhile
    assert DEPLOYED in meanwhile
    assert pointers(client) == [DEPLOYED, FILED, EARLIER]
    assert prompts(home) == [MAIN]

    # Only what setup granted lets the server, the skill and its commands run.
    jadis = re.search(r"`([^`]*) recall PERIOD`", (home / ".agents/skills/recall/SKILL.md").read_text())[1]
    moves = [
        {"tool": "skill", "args": {"skill": "recall"}},
        {"mcp": "search", "server": "jadis", "args": {"query": "upload stalls"}},
        {"shell": f"{jadis} recall 2026-10-28 && sleep 1"},
        {"say": "Found it."},
    ]
    prompt = "Did they mend it?"
    # A headless Qwen Code hides its shell unless some command is allowed by that tool's own name.
    flags = ["--approval-mode=default", "--allowed-tools=run_shell_command(sleep *)"] * (agent == "qwen")
    requests = client.run("cli", "wait", script={prompt: moves}, cli=shlex.join(["-p", prompt, *flags]))
    first, with_skill, with_search, with_timeline = requests[-4:]
    assert "qu'avais-je dit" in first.replace("&apos;", "'")
    assert "How to answer" in with_skill
    assert with_search.count("jadis://sessions/") > with_skill.count("jadis://sessions/")
    if agent == "qwen":  # Copilot CLI has no setting that allows a command everywhere.
        assert "Wednesday 2026-10-28" in with_timeline

    archive = "".join(path.read_text() for path in session_paths(home))
    assert "jadis search upload stalls" in archive
    for own_words in ("jadis-memory", "From jadis", "How to answer", "jadis://"):
        assert own_words not in archive
    assert [each for each in json.loads(client.jadis("status", "--json"))["problems"] if "Claude" not in each] == []

    client.jadis("uninstall", "--yes")
    left = json.loads((home / THEIRS[agent]).read_text())
    assert (left["mcpServers"], {"hooks", "permissions"} & left.keys()) == ({}, set())
    assert not (home / ".copilot/hooks").exists()
    assert not (home / ".agents").exists()


def test_a_session_can_be_kept_out(client, home):
    moves = [
        {"shell": "gh issue create --title Flaky --body Twice && sleep 1"},
        {"mcp": "remember", "server": "jadis", "args": {"text": "We chose jitter"}},
        {"say": "Filed."},
    ]
    assert not injected(client.run("main", "wait", script={"Fix the flaky": moves}, env="JADIS_OFF=1")[-1])
    client.jadis("update")
    assert (prompts(home), pointers(client)) == ([], [EARLIER])


@pytest.mark.parametrize("agent", ["copilot"])
def test_copilot_keeps_a_rewound_turn_and_is_restored_after_compaction(client, home):
    replies = {
        "Run two checks": "Both checks are clean.",
        "Try jitter": "It would spread the retries.",
        "Why five": "Three were too few.",
        "What is left": "Only the jitter.",
        "Search the notes": "They mention jitter.",
    }
    # The model must answer what was typed, which follows the date, and not what the brief quotes.
    script = {f"datetime>\n\n{prompt}": [{"say": reply}] for prompt, reply in replies.items()}
    after_compaction = next(each for each in client.run("tui", "wait", script=script) if "What is left to do?" in each)
    assert "Run two checks please" in injected(after_compaction)
    assert sorted(text[:8] for text in prompts(home)) == sorted(prompt[:8] for prompt in (*replies, "/recall retry"))


@pytest.mark.parametrize("agent", ["qwen"])
def test_qwen_is_restored_after_compaction(client, home):
    client.run("main", script={"Fix the flaky": [{"write": "upload.py", "content": "A = 1\n"}, {"say": "Fixed."}]})
    settings = json.loads((home / THEIRS["qwen"]).read_text())
    settings["context"] = {"autoCompactThreshold": 0.01}  # so that it compacts before the next request
    (home / THEIRS["qwen"]).write_text(json.dumps(settings))
    # The client does not wait for the restore, and runs a `sleep` only if a comment gives its reason.
    moves = [{"shell": "sleep 10 # intentional-sleep: wait for the hook"}, {"say": "Three were too few."}]
    restored = injected(client.run("resume", script={"Why five": moves})[-1])
    assert MAIN in restored
    assert "upload.py" in restored
