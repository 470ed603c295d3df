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
        (["recall", "--agent", "c"], ["claude-code", "codex"]),
        (["recall", "t"], ["topic", "today", "this week"]),
        (["collection", "ren"], ["rename"]),
        (["collection", "add", "--ch"], ["--chat"]),
        (["collection", "add", ""], []),
        (["update", "--b"], []),
        (["nonsense", ""], []),
    ],
)
def test_what_is_offered(cli, vault, typed, offered):
    assert cli("completion", "--after", *typed).out.splitlines() == offered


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
