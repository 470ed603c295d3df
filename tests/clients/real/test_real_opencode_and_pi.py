"""The real opencode 1 and 2 and the real pi, with jadis wired in by `setup` alone.

Version 2's package also installs `opencode2`, so both can be on the PATH if version 1 comes first.
"""

import json
import re

import pytest
from support.helpers import ClaudeLog, read_note, said, session_paths

from jadis.setup.health import last_runs
from jadis.system.places import Places

ELSEWHERE = "https://github.com/ada/demo/issues/7"
URL = "https://github.com/ada/demo/issues/42"  # what the harness's stand-in for gh prints
FILING = "Fix the flaky retry test and file an issue."  # the harness's `main` step sends this prompt
SETTINGS = {"opencode": ".config/opencode/opencode.json", "pi": ".pi/agent/mcp.json"}

each_client = pytest.mark.parametrize(
    ("agent", "program"), [("opencode", "opencode"), ("opencode", "opencode2"), ("pi", "pi")]
)


@pytest.fixture
def client(real_client, home, agent, program):
    client = real_client(agent, program)
    log = ClaudeLog(home, cwd=home / "demo").user("Report the pruning bug")
    log.bash("gh issue create --title 'Pruning drops the last branch'", ELSEWHERE).assistant("Reported.").save()
    client.jadis("update")
    return client


def injected(request):
    return "\n".join(re.findall(r"(?s)<jadis-memory>\n.*?</jadis-memory>", request))


def notes_of(agent, home):
    return [note for note in map(read_note, session_paths(home)) if note["agent"] == agent]


@each_client
def test_a_scripted_run_searches_and_is_journalled_and_archived(client, home, agent):
    moves = [
        {"mcp": "search", "server": "jadis", "args": {"query": "pruning branch"}},
        {"shell": "gh issue create --title 'Upload stalls behind a proxy' --body 'Seen twice'"},
        {"say": "Reported it upstream."},
    ]
    requests = client.run("main", "wait", script={FILING: moves})
    assert "qu'avais-je dit" in requests[-1].replace("&apos;", "'").replace("&#39;", "'")  # the skill is on offer
    assert not injected(requests[-1])
    assert "jadis://actions/" in requests[-1]
    assert ELSEWHERE in requests[-1]
    [note] = notes_of(agent, home)
    assert (said(note), note["scripted"]) == ([FILING, "Reported it upstream."], "true")
    assert "jadis search pruning branch" in note.text
    heard = {run.event: run.error for run in last_runs(Places(home), agent)}
    assert heard.keys() >= {"SessionStart", "PostToolUse"}
    assert not any(heard.values())
    assert sorted(line["pointer"] for line in json.loads(client.jadis("actions", "--json"))) == [URL, ELSEWHERE]
    assert not [text for text in json.loads(client.jadis("status", "--json"))["problems"] if agent in text]

    settings = json.loads((home / SETTINGS[agent]).read_text())  # with what the harness has added since `setup`
    client.jadis("uninstall", "--yes")
    left = json.loads(path.read_text()) if (path := home / SETTINGS[agent]).exists() else {}
    assert left == {key: value for key, value in settings.items() if not key.startswith("mcp")}
    assert not [*home.glob(".config/opencode/plugins/*"), *home.glob(".pi/agent/extensions/*")]


@each_client
def test_a_terminal_session_is_briefed_restored_and_keeps_what_was_undone(client, home, agent):
    requests = client.run("tui", "wait")
    first = next(request for request in requests if "Both checks" not in request and "git log --oneline -1" in request)
    assert injected(first).count(ELSEWHERE) == 1
    assert "Run two checks please" in injected(next(each for each in requests if "What is left to do?" in each))
    prompts = [text for note in notes_of(agent, home) for text in said(note, "person") if text]
    for prompt in ("Run two checks please", "Why five retries?", "What is left to do?"):
        assert prompts.count(prompt) == 1
    assert prompts.index("Try jitter instead") < prompts.index("Why five retries?")
    assert not [note for note in notes_of(agent, home) if "jadis-memory" in note.text or ELSEWHERE in note.text]


@each_client
def test_jadis_off_keeps_a_session_out(client, home, agent):
    client.run("main", "wait", env="JADIS_OFF=1")
    client.jadis("update")
    assert not notes_of(agent, home)
    assert [line["pointer"] for line in json.loads(client.jadis("actions", "--json"))] == [ELSEWHERE]


@each_client
def test_the_skill_is_archived_as_it_was_typed(client, home, agent, program):
    if program == "opencode2":
        pytest.skip("the harness has no step for it")
    assert "One call answers most questions" in client.run("skill", "wait")[-1]
    [note] = notes_of(agent, home)
    assert said(note, "person") == ["/skill:recall retry backoff" if agent == "pi" else "/recall retry backoff"]


def test_pi_is_restored_at_once_after_a_compaction_in_the_middle_of_a_run(real_client, home):
    pi = real_client("pi", "pi")
    (home / ".pi/agent/settings.json").write_text('{"compaction": {"reserveTokens": 126500}}')  # nearly all there is
    # The restore quotes the prompt, so the scripted model would start again without a move for it.
    script = {"Run two checks": [{"shell": "git log"}, {"say": "Clean."}], "</jadis-memory>": [{"say": "Clean."}]}
    requests = pi.run("ask", prompt="Run two checks please", script=script)
    after = next(request for request in requests if "was compacted into" in request)
    assert injected(after).count("Run two checks please") == 1


def test_a_session_goes_on_in_the_same_note_after_an_upgrade(real_client, home):
    real_client("opencode", "opencode").run("main", "fork", "wait")
    upgraded = real_client("opencode", "opencode2")
    upgraded.run("ask", "wait", "resume", "wait")
    prompts = [said(note, "person") for note in notes_of("opencode", home)]
    assert sorted(prompts) == [[FILING, "Why five retries?"], ["Try jitter instead"], ["What is left to do?"]]
    assert len(json.loads(upgraded.jadis("actions", "--json"))) == 2
