"""The manual's commands run, on the demo's vault and history, and the manual leaves none out."""

import re
import runpy
import shlex
import tempfile

import pytest
from support.paths import ROOT

from jadis.cli import COMMANDS, load, run
from jadis.demo import populate

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ROOT / "docs/cli.md"
# The generated reference lists every option, so it does not count as explaining one.
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES if page != REFERENCE)
NEED_THE_MODEL = re.compile(r"(?m)^jadis (embed|vsearch)")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh") or blocks(p, "python")], ids=lambda p: p.name)
def test_a_pages_commands_run(page, cli, home, monkeypatch, request):
    script = "".join(blocks(page, "sh"))
    if NEED_THE_MODEL.search(script):
        request.getfixturevalue("model")
    populate(home)
    (home / "assistant/sessions").mkdir(parents=True)
    (home / "questions.csv").write_text("question,file\nhow do I record?,Video workflow\n")
    monkeypatch.chdir(home)
    for variable in ("PATH", "BROWSER"):  # no real gh, and no browser
        monkeypatch.setenv(variable, "")
    assert cli("setup", "~/vault", "--yes", "--no-semantic").code == 0
    for line in re.findall(r"(?m)^jadis (?!serve(?! --token))(.*)", script):  # The server runs until it is stopped.
        done = cli(*shlex.split(line, comments=True))
        assert done.code == 0, f"jadis {line}: {done.err}"
    for program in blocks(page, "python"):
        exec(program, {})


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_and_option_is_in_the_manual(command, cli):
    assert re.search(rf"(?:jadis |`){command}\b", MANUAL)
    options = cli("completion", "--after", command, "--").out.split()
    assert [option for option in options if not re.search(rf"{option}\b", MANUAL)] == []


def test_the_command_reference_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "scripts/command_reference.py"))["reference"]()
    assert REFERENCE.read_text("utf-8") == generated, "docs/cli.md is stale. Run `make docs`, and commit the page."


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_has_a_help_line(name):
    commands = [load(name), *load(name).subcommands]
    assert [option.names for each in commands for option in each.all_options() if not option.settings.get("help")] == []


def test_the_manual_names_no_other_command():
    assert set(re.findall(r"`jadis ([a-z][a-z-]*)", MANUAL)) <= {*COMMANDS}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.slow
def test_the_demo_tours_everything_and_leaves_the_home_alone(home, tmp_path, capfd, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert run(["demo"]) == 0
    out = capfd.readouterr().out
    assert all(part in out for part in ("issues/214", "The latest word", "src/importer.py: ", "Proof it at 25"))
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["graph.html"]
    assert not list(home.iterdir())
