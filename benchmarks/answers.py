"""How often one call shows the answer, on questions about a home's logs. See docs/benchmarks.md.

The home and the vault are only read: the memory is built in another folder.
"""

import argparse
import io
import json
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from jadis import JadisError, Memory, UsageError, clients
from jadis.bench.answers import is_answered
from jadis.bench.questions import read_questions
from jadis.bench.scores import METHODS, rank_of, share
from jadis.bench.trials import ask_search
from jadis.cli.terminal import TerminalReporter
from jadis.system.files import read_user_text
from jadis.system.places import Places
from jadis.views.page import Page
from jadis.views.subjects import show_topic


class Outcome(NamedTuple):
    """What one search gave for one question. None stands for what cannot be judged."""

    is_first: bool | None
    is_answered: bool | None
    characters: int


def build_memory(home, work, vault, *, embeds=True):
    """Return a memory in `work`, whose clients' folders are links to those of `home`."""
    for client in map(clients.load, clients.NAMES):
        logs = client.folder(Places(home))
        if not logs.is_relative_to(home):  # It is only imported.
            continue
        link = work / logs.relative_to(home)
        if link.is_symlink() and link.resolve() != logs.resolve():
            raise UsageError(f"{work} holds the memory of another home. Give --work another folder.")
        if logs.is_dir() and not link.exists():
            link.symlink_to(logs)
    memory = Memory(work, reporter=TerminalReporter())
    if vault and all(each.name != "notes" for each in memory.defined_collections()):
        memory.add_collection(vault, "notes")
    if embeds:
        memory.embed()
    else:
        memory.update()
    return memory


def ask_topic(memory, text):
    """Return no ranking, since a topic is in the order of time, and the topic's text."""
    show_topic(Page(output := io.StringIO()), memory.recall_topic(text))
    return None, output.getvalue()


def searches(memory, rerank):
    found = {name: partial(ask_search, getattr(memory, name)) for name in METHODS.values()}
    found["recall topic"] = partial(ask_topic, memory)
    if rerank:
        found["query --rerank"] = partial(ask_search, memory.query, rerank=True)
    return found


def judge(ask, question):
    paths, output = ask(question.text)
    is_first = rank_of(paths, question.expected) == 1 if paths is not None and question.expected else None
    return Outcome(is_first, is_answered(output, question.answers) if question.answers else None, len(output))


def groups_by(field, path, questions):
    """Return the questions' positions under each value of a field of their lines."""
    lines, groups = read_user_text(path).split("\n"), defaultdict(list)
    for at, question in enumerate(questions):
        try:
            groups[str(json.loads(lines[question.line - 1]).get(field, "none"))].append(at)
        except ValueError:
            raise UsageError(f"--by needs one JSON object on each line, unlike line {question.line}.") from None
    return dict(sorted(groups.items()))


def show(name, outcomes):
    firsts, answers, sizes = zip(*outcomes, strict=True)
    shares = "".join(f"{'' if each is None else each:>10}" for each in (share(firsts), share(answers)))
    print(f"{name:<16}{len(outcomes):>10}{shares}{mean(sizes):>12,.0f}{max(sizes):>10,}", flush=True)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, help="a home folder that holds the agents' logs")
    parser.add_argument("questions", type=Path, help="as for `jadis bench`")
    parser.add_argument("--work", type=Path, help="keep the memory, its vectors and the model here, to reuse them")
    parser.add_argument("--vault", type=Path, help="a folder of notes to search too")
    parser.add_argument("--by", metavar="FIELD", help="break the figures down by this field, such as kind")
    parser.add_argument("--rerank", action="store_true", help="measure `query --rerank` too")
    parser.add_argument("--keyword", action="store_true", help="measure `search` alone, which needs no model")
    given = parser.parse_args()
    if not given.home.is_dir() or not given.questions.is_file():
        parser.error("give a folder that exists, then a file of questions")
    if given.work and given.work.resolve() == given.home.resolve():
        parser.error("--work must be another folder than the home, which is only read")
    return given


def main():
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        work = given.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        vault = given.vault and given.vault.absolute()
        memory = build_memory(given.home.absolute(), work, vault, embeds=not given.keyword)
        if given.rerank:
            memory.install_reranker()
        questions = read_questions(given.questions, memory)
        groups = groups_by(given.by, given.questions, questions) if given.by else {}
        print(f"{'':<16}{'questions':>10}{'hit@1':>10}{'answered':>10}{'characters':>12}{'largest':>10}")
        measured = {"search": partial(ask_search, memory.search)} if given.keyword else searches(memory, given.rerank)
        for name, ask in measured.items():
            outcomes = [judge(ask, question) for question in questions]
            show(name, outcomes)
            for value, positions in groups.items():
                show(f"  {value}", [outcomes[at] for at in positions])


if __name__ == "__main__":
    try:
        main()
    except JadisError as error:
        sys.exit(str(error))
