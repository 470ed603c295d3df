"""`setup`, `status` and `uninstall` with every client at once."""

import pytest
from support.helpers import ClaudeLog, Vault

from jadis import clients
from jadis.clients.base import Installable
from jadis.system.places import Places

SKILL = ".agents/skills/recall/SKILL.md"


def theirs(home):
    """All but jadis's own folders."""
    paths = {path.relative_to(home): path for path in home.rglob("*")}
    own = [name for name in paths if "jadis" in name.parts[1:3] and name.parts[0] in (".cache", ".config", ".local")]
    return {name: path.is_file() and path.read_bytes() for name, path in paths.items() if name not in own}


@pytest.fixture
def everything(home, cli):
    cli("setup", "--yes")
    for agent in clients.having(Installable):
        agent.folder(Places()).mkdir(parents=True, exist_ok=True)
    return clients.having(Installable)


def test_only_the_clients_that_are_found_are_wired_or_given_a_row(home, cli):
    (home / ".qwen").mkdir()
    ClaudeLog(home).user("Start the pump").save()
    cli("setup", "--yes")
    assert {name.parts[0] for name in theirs(home)} - {".cache", ".config", ".local"} == {
        ".agents",
        ".claude",
        ".claude.json",
        ".qwen",
    }
    rows = cli("status").out.partition("\nAgents\n")[2].splitlines()
    assert [row.split()[0] for row in rows] == ["claude-code:", "qwen:", "no"]


def test_all_are_wired_by_a_short_plan_and_left_as_they_were(home, cli, everything):
    before, flags = theirs(home), [f"--agent={agent.name}" for agent in everything]
    plan = cli("setup", *flags).out.partition("\nAgents ")[2].partition("\n\n")[0]
    assert all(agent.title in plan for agent in everything)
    assert len(plan.splitlines()) <= 7
    cli("setup", "--yes", *flags)
    assert not [each for each in cli("status", "--json").json["problems"] if "jadis setup" in each]
    cli("uninstall", "--yes")
    assert theirs(home) == before


def test_a_shared_skill_stays_until_its_last_reader_goes(home, cli, memory):
    other = Vault(home).write(SKILL, "Another skill")
    plan = memory.plan_setup(agents=["copilot", "qwen"], semantic=False)
    plan.set_aside = {"copilot", "qwen"}
    memory.setup(plan)
    assert "It stays in Qwen Code" in cli("uninstall", "--agent", "copilot", "--yes").out
    assert ("jadis" in other.read_text(), (home / ".copilot").exists()) == (True, False)
    assert "not installed in copilot" in cli("uninstall", "--agent", "copilot", "--yes").out
    cli("uninstall", "--agent", "qwen", "--yes")
    assert (other.read_text(), (home / ".qwen").exists()) == ("Another skill", False)


def test_a_name_that_one_sharer_has_taken_is_avoided_by_all(home, cli):
    Vault(home).write(".qwen/commands/recall.md", "Another command")
    cli("setup", "--yes", "--agent", "copilot", "--agent", "qwen")
    assert [path.name for path in (home / ".agents/skills").iterdir()] == ["jadis"]


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        (".copilot/settings.json", '// Mine\r\n{"disableAllHooks": true}', "switches every hook off"),
        (".qwen/settings.json", '\ufeff{"mcp": {"excluded": ["ja*"]}}', "blocks the MCP server"),
    ],
)
def test_a_switch_that_stops_jadis_is_named(home, cli, file, text, problem):
    Vault(home).write(file, text)
    assert problem in cli("setup", "--yes").out
    assert problem in cli("status").out
