import os
import shutil
import subprocess
import sys

import pytest

from jadis.cli import COMMANDS


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["vs"], ["vsearch"]),
        (["search", "knee", "--si"], ["--since"]),
        (["query", "-c", "n"], ["notes"]),
        (["recall", "--agent", "cod"], ["codex"]),
        (["recall", "t"], ["topic", "today", "this-week"]),
        (["recall", "last", "w"], ["week"]),
        (["recall", "graph", "ye"], ["yesterday"]),
        (["search", "--collection=n"], ["--collection=notes"]),
        (["search", "--collection", "=", "n"], ["notes"]),
        (["collection", "rm", "n"], ["notes"]),
        (["collection", "ren"], ["rename"]),
        (["collection", "add", "--ch"], ["--chat"]),
        (["collection", "add", ""], []),
        (["update", "--b"], []),
        (["nonsense", ""], []),
    ],
)
def test_what_is_offered(cli, vault, typed, offered):
    assert cli("completion", "--after", *typed).out.splitlines() == offered


def test_each_period_offered_is_one(cli):
    periods = cli("completion", "--after", "search", "--since", "").out.split()
    assert len({cli("recall", period).out.partition("\n")[0] for period in periods}) == 5
    assert not any(cli("search", "x", "--since", period).code for period in periods)


def test_asking_runs_no_command(cli, home):
    for command in COMMANDS:
        assert "--help" in cli("completion", "--after", command, "--").out
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("shell", "script", "expected"),
    [
        (
            "bash",
            'eval "$(jadis completion bash)"; COMP_WORDS=(jadis ls m); COMP_CWORD=2; _jadis; echo "$COMPREPLY"',
            r"my\ \$\(notes\)",
        ),
        (
            "zsh",
            'compdef() {}; compadd() { print -r -- $2 }; eval "$(jadis completion zsh)"; '
            "words=(jadis ls m); CURRENT=3; _jadis",
            "my $(notes)",
        ),
        ("fish", "jadis completion fish | source; complete -C 'jadis ls m'", "my $(notes)"),
    ],
)
def test_in_the_shell(home, memory, shell, script, expected):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    memory.add_collection(home, "my $(notes)")
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        [shell, "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == expected
