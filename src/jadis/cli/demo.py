"""The `demo` command, which runs real commands in a throwaway home."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from jadis import JadisError, Memory
from jadis.cli.command import Arguments, Flag, command
from jadis.cli.terminal import say
from jadis.demo import link_model, populate
from jadis.views.page import styled

_STEPS = [
    ("Wire jadis in, archive the agent's sessions, and index everything", "setup ~/vault --yes --no-semantic"),
    ("Search by keyword", 'search "video workflow" -c notes -n 2 --text'),
    ("Or ask, in French or English", 'search "pourquoi la séance de seuil avait-elle été annulée ?" -n 2 --text'),
    (
        "List the days that you ask for, or the notes that have a property",
        'search "the days I was happy" --text',
        "search --where 'rating>=5' --text",
    ),
    ("Find the ideas that you never acted on", "todo carnet --all"),
    ("Get the answer out of a session, in one call", 'search "why SQLite and not Postgres?" --budget 300 --text'),
    ("Or only what you said yourself", 'search "alert" --role person -n 1 --text'),
    (
        "Find what an agent did, though the URL was only ever in a tool's output",
        'search "est-ce qu\'ils ont corrigé le bug que nous avons signalé ?" -n 1 --text',
        "actions -n 3",
    ),
    (
        "Each session starts with your rules, the open work and the usual commands",
        'remember --everywhere "keep your answers short"',
        "rules --project tides",
        "todo --project tides",
        "commands --project tides",
    ),
    ("Learn what fixed an error last time", 'fixes "AssertionError: high water 17:40 != 16:40"'),
    (
        "A hook does that unasked, when a prompt has a past",
        'remind "Cut the silences, add chapters, and export this video at 1440p"',
    ),
    ("See what you did", "recall yesterday"),
    ("Pick a subject up again", 'recall topic "clocks go back" "repeated hour" --budget 600'),
    ("Learn why a file is as it is", "recall file src/importer.py"),
    ("Bring in your ChatGPT or Claude.ai history", "import ~/export.zip", 'search "flat sourdough" -n 1 --text'),
]
_SEMANTIC_STEPS = [
    ("Search by meaning, across languages", "embed", 'vsearch "birthday present" -n 1 --text'),
    ("Or by both", 'query "where to eat" -n 1 --text'),
]
_KEPT_VARIABLES = ("PATH", "TZ", "TERM", "NO_COLOR", "LANG", "SYSTEMROOT", "TMPDIR", "JADIS_NOW")


@command(Flag("--semantic", help="also search by meaning, which downloads the model into your cache"))
def demo(args: Arguments, _: Memory) -> None:
    say("An invented vault and history, in a throwaway folder. Nothing of yours is read or changed.")
    with tempfile.TemporaryDirectory(prefix="jadis-demo-") as home:
        populate(Path(home))
        environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        environment |= {"HOME": home, "USERPROFILE": home, "PYTHONPATH": str(Path(__file__).parents[2])}
        if args.semantic:
            link_model(Path(home))
        page = Path(tempfile.mkdtemp(prefix="jadis-graph-"), "graph.html")  # It must outlast the throwaway home.
        graph = ("Draw it all: open this page", f"recall graph --no-open -o {shlex.quote(str(page))}")
        for purpose, *lines in [*_STEPS, *_SEMANTIC_STEPS * args.semantic, graph]:
            say(styled(f"\n# {purpose}", "dim"))
            for line in lines:
                say(styled(f"$ jadis {line}", "accent"))
                sys.stdout.flush()
                if subprocess.call([sys.executable, "-P", "-m", "jadis", *shlex.split(line)], env=environment):
                    raise JadisError(f"The demo stopped at `jadis {line}`.")
    if not args.semantic:
        say("\n`jadis demo --semantic` also searches by meaning.", end="")
    say("\nNow with your own notes and history: `jadis setup VAULT`. Then `jadis serve` shows them in a page.")
