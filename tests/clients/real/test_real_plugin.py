"""The repository as a plugin marketplace, in the real Claude Code and Codex."""

import json
import os
import re
import shlex
import sys

import pytest
from support.helpers import ClaudeLog, read_note, said, session_paths
from support.paths import ROOT

EARLIER = "https://github.com/ada/demo/issues/7"
FILED = "https://github.com/ada/demo/issues/42"  # what the harness's stand-in for gh prints
MAIN = "Fix the flaky retry test and file an issue."
PROGRAMS = {"claude-code": ("claude", "install"), "codex": ("codex", "add")}


@pytest.fixture(params=PROGRAMS)
def agent(request):
    return request.param


@pytest.fixture
def client(real_client, home, agent):
    """It has the plugin, and nothing of setup's."""
    program, install = PROGRAMS[agent]
    client = real_client(agent, program)
    client.jadis("uninstall", "--yes")
    config = home / ".config/jadis/config.toml"
    config.write_text(f"{config.read_text()}\n[brief]\nin_scripted_runs = true\n")  # The harness types no prompt.
    earlier = ClaudeLog(home, cwd=home / "demo").user("Report the stalled upload")
    earlier.bash("gh issue create --title 'Upload stalls behind a proxy'", EARLIER).assistant("Reported.").save()
    client.jadis("update")
    if agent == "codex":  # It waits only a second for a server, and the scripted model calls ours at once.
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex/config.toml").write_text("mcp_optional_startup_grace_ms = 0\n")
    client.run("cli", cli=shlex.join(["plugin", "marketplace", "add", str(ROOT)]))
    client.run("cli", cli=f"plugin {install} jadis@jadis")
    return client


def test_the_plugin_works_alone_and_nothing_is_doubled_with_setup(client, home, agent):
    def skills_listed(server, allowed="Bash"):
        """Run a session, which must get one brief, and the tools of this server alone."""
        search = {"mcp": "search", "server": server, "args": {"query": "upload stalls"}}
        moves = [{"shell": "gh issue create --title Flaky --body Twice"}, search, {"say": "Filed."}]
        step, cli = "cli" if agent == "claude-code" else "main", shlex.join(["-p", MAIN, f"--allowedTools={allowed}"])
        first, before_search, last = client.run(step, "wait", script={MAIN: moves}, cli=cli)[-3:]
        assert last.count("From jadis, a record of the past") == 1
        assert last.count("jadis://sessions/") > before_search.count("jadis://sessions/")
        assert set(re.findall(r"mcp__(\w*jadis)(?:__|\b)", first)) <= {server}
        return len(re.findall(r"(?m)^- (?:jadis:)?recall: ", first))

    from_plugin = "plugin_jadis_jadis" if agent == "claude-code" else "jadis"
    assert skills_listed(from_plugin, f"Bash,mcp__{from_plugin}") == 1
    assert [line["pointer"] for line in json.loads(client.jadis("actions", "--json"))] == [FILED, EARLIER]
    note = read_note(session_paths(home)[-1])
    assert (note["agent"], said(note, "person")) == (agent, [MAIN])
    assert "jadis search upload stalls" in note.text

    # Here jadis is not on setup's PATH, so it installs everything, as if it had come before the plugin.
    client.jadis("setup", "--yes", "--agent", agent)
    assert skills_listed("jadis") == 2

    client.jadis("setup", "--yes", "--agent", agent, PATH=os.path.dirname(sys.executable))
    assert skills_listed(from_plugin) == 1


@pytest.mark.parametrize("agent", ["claude-code"])  # Only its headless output shows what a hook tells the person.
def test_without_jadis_it_says_how_to_install_it(client, home):
    client.run("cli", cli="-p Hello --output-format stream-json --verbose", env=f"PATH={client.path}:/usr/bin:/bin")
    assert "uv tool install" in (home / ".harness/out").read_text()
    assert len(session_paths(home)) == 1
