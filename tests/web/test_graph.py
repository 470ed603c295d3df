"""The graph's data, its command, and its page in a real browser."""

import json
import os
import re
from datetime import date
from html import escape
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from support.helpers import ClaudeLog
from support.tabs import Tabs

from jadis.demo import populate
from jadis.web.graph import hashes

HOSTILE = "</script><img src=//example.com/x onerror=alert(1)> $data <!--"
PULL = "https://github.com/ana/orchard/pull/7"
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True},
}


def session(home, title, day, cwd="/home/ana/code/orchard", changed=(), read=()):
    start = f"2026-10-{day}T09:00:00Z" if isinstance(day, int) else f"{day}T09:00:00Z"
    log = ClaudeLog(home, f"session-{len(list(home.glob('.claude/projects/*/*')))}", cwd, start)
    log.user(title)
    for tool, paths in (("Read", read), ("Edit", changed)):
        for path in paths:
            log.tool(tool, {"file_path": os.path.join(cwd, path)})
    log.assistant("All done.").save()
    return log


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


@pytest.fixture
def history(home, memory):
    prune = session(home, "Prune the apples", 27, changed=["src/prune.py"], read=["docs/trees.md"])
    prune.bash("gh pr create --title 'Prune in winter'", PULL).assistant("The pull request is open.").save()
    session(home, "Graft the pears", 24, changed=["src/prune.py", "tests/test_graft.py"])
    session(home, "Où déjeuner près du marché ?", 21, cwd="/home/ana/errands")
    memory.update()


# The data


def test_files_are_filed_by_the_vaults_folders_and_are_one_across_worktrees(home, memory, cli):
    vault = home / "vault"
    (vault / "02 Research").mkdir(parents=True)
    assert cli("setup", vault, "--yes", "--no-semantic").code == 0
    note = vault / "02 Research/Scab.md"
    session(home, "Prune", 24, changed=["src/prune.py", "tests/test_prune.py"], read=[note, "/etc/hosts"])
    session(home, "Graft", 25, cwd="/home/ana/code/orchard/.worktrees/graft", changed=["src/prune.py"])
    session(home, "Study", 26, cwd=vault, changed=["02 Research/Scab.md"], read=["/home/ana/code/orchard/src/prune.py"])
    memory.update()
    assert sorted(tuple(file.values()) for file in data_of(memory.graph())["files"]) == [
        ("", "/etc/hosts", "elsewhere", ""),
        ("orchard", "src/prune.py", "source", ""),
        ("orchard", "tests/test_prune.py", "tests", ""),
        ("vault", "02 Research/Scab.md", "research", str(note)),
    ]


def test_namesakes_are_two_projects_and_clones_are_one(home, memory):
    clones = {"work/app": "acme/app", "work/app-review": "acme/app", "hobby/app": "ana/app"}
    for folder, repository in clones.items():
        (home / folder / ".git").mkdir(parents=True)
        (home / folder / ".git/config").write_text(f'[remote "origin"]\nurl = git@example.com:{repository}.git\n')
    for day, folder in enumerate([*clones, "work/app"], 20):
        session(home, "Start", day, cwd=home / folder, changed=["main.py"])
    memory.update()
    data = data_of(memory.graph())
    assert [each["project"] for each in data["sessions"]] == ["acme/app", "acme/app", "ana/app", "acme/app"]
    assert [(file["place"], file["path"]) for file in data["files"]] == [
        ("acme/app", "main.py"),
        ("ana/app", "main.py"),
    ]


@pytest.mark.slow
def test_the_demo_fills_a_graph_and_keeps_yesterday_short(home, memory):
    populate(home)
    memory.update()
    assert memory.graph().counts["sessions"] > 40
    assert len(memory.recall("yesterday")) == 3
    assert "moonclock" in memory.search("est-ce qu'ils ont corrigé le bug que nous avons signalé ?")[0].pointer


# The command


@pytest.fixture
def launched(monkeypatch):
    """The programs started, on a Linux desktop that has them all."""
    commands = []
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("shutil.which", lambda name: name not in ("", "wslview"))
    monkeypatch.setattr("subprocess.Popen", lambda command, **_: commands.append(command))
    monkeypatch.setenv("BROWSER", "/usr/bin/lynx")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return commands


def test_the_command_writes_a_private_page_and_opens_it_in_no_text_browser(history, home, cli, launched, monkeypatch):
    path = home / ".cache/jadis/graph.html"
    assert cli("recall", "graph").out == f"3 sessions, 3 files and 1 action: {path}\n"
    assert path.stat().st_mode & 0o777 == 0o600
    cli("recall", "graph", "--no-open")
    monkeypatch.delenv("DISPLAY")
    assert "No browser" in cli("recall", "graph").err
    assert launched == [["xdg-open", path]]


def test_the_command_takes_a_period_filters_and_a_file(history, home, cli):
    graph = ("recall", "graph", "last", "week", "--project", "orchard", "--no-open", "--json", "-o")
    assert cli(*graph, home / "a.html").json == {"path": str(home / "a.html"), "sessions": 1, "files": 2, "actions": 0}
    refused = cli(*graph, home)
    assert (refused.code, "cannot be written" in refused.err) == (1, True)


def test_the_page_goes_to_a_temporary_folder_if_the_cache_refuses_it(history, home, cli, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (home / ".cache/jadis/graph.html").mkdir()
    path = Path(cli("recall", "graph", "--no-open", "--json").json["path"])
    assert path.is_relative_to(tmp_path)
    assert "Prune the apples" in path.read_text()


# The page


@pytest.fixture(scope="module")
def tabs(browser):
    return Tabs(browser, SCREENS, reduced_motion="reduce", offline=True)


@pytest.fixture
def show(tabs, memory, home):
    """Opens the graph. The test fails if the page logs anything, opens a dialog or makes a request."""
    file = home / "graph.html"

    def opened(html=None, screen="desktop"):
        file.write_text(html or memory.graph(), "utf-8")
        page = tabs.open(file.as_uri(), screen)
        page.wait_for_selector("body[data-ready]")
        return page

    yield opened
    requests, said = tabs.take_record()
    assert (set(requests), said) == ({file.as_uri()}, [])


def spot(page, label):
    point = page.evaluate("(label) => onScreen(nodes.find((node) => node.label === label))", label)
    return point["x"], point["y"]


def copied(page, button):
    page.get_by_role("button", name=button).click()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_session_is_drawn_lights_its_neighbours_and_opens_a_panel(history, memory, show):
    page, prune = show(), memory.recall()[-1]
    assert page.inner_text("#counts") == "3 sessions · 3 files · 1 action"
    x, y = spot(page, "Prune the apples")
    red, green, blue, alpha = page.evaluate("([x, y]) => [...stage.getImageData(x, y, 1, 1).data]", [x, y])
    assert blue > red > green
    assert alpha == 255
    page.mouse.move(x, y)
    lit = page.evaluate("[...state.lit].map((node) => node.label)")
    assert sorted(lit) == ["PR #7", "Prune the apples", "prune.py", "trees.md"]

    page.mouse.click(x, y)
    for fact in ("Tue 27 Oct 2026, 10:00", "The pull request is open.", "Prune in winter", "prune.py", "trees.md"):
        assert fact in page.inner_text("#panel")
    assert copied(page, "Copy resume command") == f"jadis resume {prune.short_id}"
    assert copied(page, "Copy note path") == prune.path
    assert unquote(page.get_attribute("text=Open in Obsidian", "href")) == f"obsidian://open?path={prune.path}"
    page.click("#panel >> text=Prune in winter")
    assert page.get_by_role("link", name="Open").get_attribute("href") == PULL


def test_the_keyboard_finds_a_session_with_no_file_and_moves_about(history, show):
    page = show()
    page.keyboard.type("/MARCHE dejeuner")
    assert page.locator("#results .name").all_inner_texts() == ["Où déjeuner près du marché ?"]
    page.keyboard.press("Enter")
    assert page.inner_text("#title") == "Où déjeuner près du marché ?"
    page.keyboard.press("Escape")
    assert page.is_hidden("#panel")
    page.keyboard.press("Escape")
    page.keyboard.type("np")
    assert page.inner_text("#title") == "Graft the pears"

    page.keyboard.press("Escape")
    page.keyboard.press("0")
    whole = page.evaluate("camera")
    page.keyboard.press("ArrowLeft")
    assert page.evaluate("camera.x") > whole["x"]
    page.keyboard.press("+")
    assert page.evaluate("camera.scale") > whole["scale"]


def test_filters_narrow_by_project_agent_kind_and_day(history, memory, show):
    page = show(memory.graph().replace('"agent":"claude-code"', '"agent":"codex"', 1))
    page.select_option("#agent", "codex")
    assert page.inner_text("#counts") == "1 session · 0 files · 0 actions"
    page.select_option("#project", "orchard")
    assert page.inner_text("#nothing p") == "No session fits these filters."
    page.select_option("#agent", "")
    page.click("#legend >> text=tests")
    assert page.inner_text("#counts") == "2 sessions · 2 files · 1 action"
    page.press("#until", "ArrowLeft")
    assert page.inner_text("#counts") == "1 session · 1 file · 0 actions"
    page.click("#bars > :last-child")
    assert (page.inner_text("#first-day"), page.inner_text("#last-day")) == ("27 Oct 2026", "27 Oct 2026")


def test_dragging_pans_and_the_wheel_zooms_about_the_pointer(history, show):
    page = show()
    x, y = map(round, spot(page, "Graft the pears"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 30)
    page.mouse.up()
    assert page.is_hidden("#panel")
    scale = page.evaluate("camera.scale")
    page.dispatch_event("#stage", "wheel", {"deltaY": -200, "clientX": x + 60, "clientY": y + 30})
    assert page.evaluate("camera.scale") > scale
    assert spot(page, "Graft the pears") == pytest.approx((x + 60, y + 30), abs=2)


def test_on_a_phone_a_tap_opens_the_panel_below_its_session(history, show):
    page = show(screen="phone")
    page.touchscreen.tap(*spot(page, "Graft the pears"))
    assert page.inner_text("#title") == "Graft the pears"
    assert spot(page, "Graft the pears")[1] < page.locator("#panel").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_hostile_text_stays_text_and_only_web_pointers_are_links(home, memory, show):
    log = session(home, "Hello", 27, cwd="/home/ana/__proto__", changed=["<img src=x onerror=alert(2)>.py"])
    log.bash("gh pr create --title Trap", PULL).record({"type": "ai-title", "aiTitle": HOSTILE}).save()
    memory.update()
    page = show(memory.graph().replace(PULL, "javascript:alert(3)//https://example.com"))
    page.keyboard.press("n")
    assert page.inner_text("#title") == HOSTILE
    assert "<img src=x onerror=alert(2)>.py" in page.inner_text("#panel")
    assert page.locator("img").count() == 0
    page.click('#panel >> text="Trap"')
    assert "javascript:alert(3)" in page.inner_text("#panel")
    assert page.locator("a").count() == 0


def test_a_crowd_is_laid_out_the_same_each_time_with_nothing_overlapping(home, memory, show):
    for number in range(24):
        session(home, f"Tend row {number}", 10 + number // 2, changed=["CLAUDE.md", f"src/row{number % 9}.py"])
    memory.update()
    page = show()
    places = "nodes.map(({ x, y, radius }) => [x, y, radius])"
    discs = page.evaluate(places)
    assert all(abs(complex(*a[:2]) - complex(*b[:2])) > a[2] + b[2] for at, a in enumerate(discs) for b in discs[:at])
    assert page.evaluate("files.filter((file) => file.common).map((file) => file.label)") == ["CLAUDE.md"]
    page.reload()
    assert page.evaluate(places) == discs


def test_a_period_with_no_session_says_so(history, memory, show):
    page = show(memory.graph("today"))
    page.keyboard.type("n0+")
    assert page.inner_text("#nothing") == "No sessions in this period. The nearest day with any is 27 Oct 2026."


def test_the_periods_notes_are_beside_the_graph(history, vault, memory, show):
    vault.write("2026-10-27.md", "Frost on the <b>apples</b>.")
    vault.write("2026-10-28.md", "A day with no session.")
    page = show()
    page.get_by_role("button", name="2 notes").click()
    assert re.search(r"(?s)A day with no session.*Frost on the <b>apples</b>", page.inner_text("#panel"))
    page.evaluate("select(sessions.find((session) => session.title === 'Prune the apples'))")
    assert ("Frost" in page.inner_text("#panel"), "no session" in page.inner_text("#panel")) == (True, False)
    assert show(memory.graph("yesterday")).get_by_role("button", name="1 note").is_visible()


# Thirteen months

OUTCOME = """Opened [the request](https://example.com/7) for `sow.py`, *not* [this](javascript:alert(1)):

- one
- two

| Bed | Crop |
|---|---|
| 1 | leek |

```sh
make sow[0](x)
```"""


def long_graph(home, memory):
    twins = ["src/north/beds.py", "src/south/beds.py"]
    kinds = ["tests/test_a.py", "docs/a.md", "a.toml", "goals/a.md", "research/a.md", "skills/a.md", "/etc/hosts"]
    sow = session(home, "Sow the `leeks`", "2025-06-14", changed=twins + kinds)
    sow.bash("gh pr create --title 'Sow early'", PULL).assistant(OUTCOME).save()
    merge = session(home, "Land the three", "2026-07-24", changed=twins[:1])
    for number in (7, 8, 9):
        merge.bash(f"gh pr merge {number} --repo ana/orchard", f"✓ Merged pull request ana/orchard#{number} (Tidy)")
    merge.assistant("Landed.").save()
    session(home, "Lunch near the harbour", "2026-01-15", cwd="/home/ana/errands", read=[f"../code/orchard/{twins[0]}"])
    session(home, "Plan the hedge", "2026-03-03")
    for number in range(12):
        session(home, "Weed", "2026-02-10", cwd="/home/ana/a-large-project-with-no-files")
        session(home, "Try", "2025-09-01", cwd=f"/home/ana/trial-{number}", changed=["a.py", "b.py", "docs/c.md"])
    memory.update()
    data = data_of(page := memory.graph("last 2 years"))
    by_title = {each["title"]: each for each in data["sessions"]}
    by_title["Lunch near the harbour"].update(agent="gemini")
    by_title["Plan the hedge"].update(agent="quill", project="")
    return re.sub(r'(?<=type="application/json">).*?(?=</script>)', lambda _: json.dumps(data), page)


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    return tmp_path_factory.mktemp("graph") / "graph.html"


@pytest.fixture
def long(request, tabs, long_file):
    """The graph of a long history, as it opens. It is on a desktop, unless the test is given a screen."""
    if not long_file.exists():
        long_file.write_text(long_graph(*map(request.getfixturevalue, ("home", "memory"))), "utf-8")
    page = tabs.showing(long_file.as_uri(), getattr(request, "param", "desktop"))
    page.evaluate("select(null), clearSearch(), clearFilters(), fit(), paint()")
    yield page
    assert [said for said in tabs.take_record()[1] if "getImageData" not in said] == []


on_both_screens = pytest.mark.parametrize("long", SCREENS, indirect=True)


def boxes(page, selector):
    script = "(all) => all.filter((each) => !each.hidden).map((each) => each.getBoundingClientRect().toJSON())"
    return page.eval_on_selector_all(selector, script)


def days(page):
    return page.inner_text("#first-day"), page.inner_text("#last-day")


def found(page, query):
    page.fill("#search", query)
    return page.locator("#results .name").all_inner_texts()


def open_panel(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")


def label_spot(page, text):
    script = """(text) => {
        paint();
        const { owner, sprite, dx, dy } = labels.find(({ sprite }) => sprite.text === text);
        return [onScreen(owner).x + dx + sprite.width / 2, onScreen(owner).y + dy + sprite.height / 2];
    }"""
    return page.evaluate(script, text)


@on_both_screens
def test_the_timeline_names_months_and_years_and_its_bars_lie_on_its_scale(long):
    assert days(long) == ("14 Jun 2025", "24 Jul 2026")
    assert {"Oct", "2026", "Apr"} <= set(long.locator("#marks > *").all_inner_texts())
    marks, bars, (track,) = (boxes(long, selector) for selector in ("#marks > *", "#bars > *", "#track"))
    assert all(mark["right"] <= after["left"] for mark, after in pairwise(marks))
    assert min(bar["width"] for bar in bars[1:-1]) >= 5
    assert (bars[0]["left"], bars[-1]["right"]) == pytest.approx((track["left"], track["right"]), abs=1)
    assert track["right"] < long.viewport_size["width"]
    new_year = track["left"] + track["width"] * (date(2026, 1, 1) - date(2025, 6, 14)).days / 406
    assert boxes(long, "#marks b")[0]["left"] == pytest.approx(new_year, abs=1)


@on_both_screens
def test_each_handle_of_a_short_range_moves_its_own_end(long):
    (bar,) = boxes(long, "#bars > [title*='12 sessions'][title*='Feb']")
    for edge, way, end in ((bar["left"], -1, 0), (bar["right"], 1, 1)):
        long.mouse.click(bar["left"] + 2, bar["bottom"] - 5)
        before = days(long)
        assert before == ("9 Feb 2026", "15 Feb 2026")
        long.mouse.move(edge + 3 * way, bar["bottom"] + 6)
        long.mouse.down()
        long.mouse.move(edge + 40 * way, bar["bottom"] + 6)
        long.mouse.up()
        assert [day != was for day, was in zip(days(long), before, strict=True)] == [end == 0, end == 1]


def test_a_day_filter_brings_its_sessions_into_view_or_offers_the_nearest(long):
    long.evaluate("panBy(5000, 0)")
    long.fill("#from", "400")
    assert re.fullmatch(r"19\W+24 July 2026", long.inner_text("#period"))
    assert 0 < spot(long, "Land the three")[0] < 1280
    long.fill("#until", "402")
    assert long.inner_text("#nothing p") == "No session on these days."
    long.click("text=Go to 24 Jul 2026")
    assert (long.inner_text("#period"), long.is_hidden("#nothing")) == ("24 July 2026", True)
    long.locator("#bars > .empty").nth(3).click()
    assert long.inner_text("#period") == "24 July 2026"


def test_back_and_forward_return_to_the_same_view(long):
    long.select_option("#project", "orchard")
    long.click("#legend >> text=docs")
    long.fill("#from", "30")
    open_panel(long, "land")
    view = "[byId('project').value, ...['counts', 'period', 'title'].map((id) => byId(id).textContent), camera]"
    before = long.evaluate(view)
    assert before[:2] == ["orchard", "1 session · 1 file · 3 actions"]
    long.go_back()
    long.go_forward()
    assert long.evaluate(view) == before
    assert long.get_attribute("#legend >> text=docs", "aria-pressed") == "false"


def test_the_panel_shows_what_the_filters_hide_and_leaves_them_alone(long):
    long.select_option("#project", "errands")
    open_panel(long, "lunch")
    long.click("#panel >> text=beds.py")
    long.click("#panel >> text=Land the three")
    assert (long.inner_text("#title"), long.input_value("#project")) == ("Land the three", "errands")
    assert "The filters hide this session." in long.inner_text("#panel")
    long.click("#panel >> text=Clear filters")
    assert (long.input_value("#project"), "filters" in long.inner_text("#panel")) == ("", False)


def test_finding_takes_questions_kinds_of_action_and_agents(long):
    for query in ("where to have lunch", "lunch?", "“Lunches”", "gemini", "Gemini CLI", "lunch with a zebra"):
        assert found(long, query) == ["Lunch near the harbour"], query
    assert "Nothing has every word" in long.inner_text("#results")
    assert found(long, "pull request") == ["Tidy", "Tidy", "Tidy", "Sow early"]
    assert found(long, "south/beds.py") == ["beds.py"]
    assert found(long, "(*[\\") == []
    long.select_option("#project", "orchard")
    assert found(long, "lunch") == ["Lunch near the harbour"]
    assert "The filters hide 1 result." in long.inner_text("#results")


def test_rows_of_one_name_are_told_apart_and_give_the_year(long):
    for query, number in (("beds.py", 2), ("tidy merged", 3), ("weed", 12)):
        long.fill("#search", query)
        rows = long.locator("#results .row").all_inner_texts()[:number]
        assert len(set(rows)) == number
        assert query == "beds.py" or all("2026" in row for row in rows)


def test_an_outcome_shows_no_markdown(long):
    open_panel(long, "leeks")
    outcome = long.locator("#panel .said").last
    assert long.inner_text("#title") == "Sow the leeks"
    assert outcome.inner_text() == (
        "Opened the request for sow.py, not this:\n• one\n• two\n• Bed – Crop\n• 1 – leek make sow[0](x)"
    )
    assert outcome.locator("code").all_inner_texts() == ["sow.py", "make sow[0](x)"]
    assert [link.get_attribute("href") for link in outcome.locator("a").all()] == ["https://example.com/7"]


@on_both_screens
def test_the_largest_projects_are_named_first_with_their_counts(long):
    named = long.evaluate("labels.filter(({ owner }) => owner.type === 'island').map(({ sprite }) => sprite)")
    assert [(each["text"], each["count"]) for each in named[:2]] == [
        ("a-large-project-with-no-files", "12"),
        ("orchard", "2"),
    ]


@on_both_screens
def test_the_labels_of_projects_folders_and_nodes_can_be_clicked(long):
    for text, title in (("orchard", "orchard"), ("SOURCE", "orchard · source"), ("Land the three", "Land the three")):
        long.mouse.click(*label_spot(long, text))
        assert long.inner_text("#title") == title
        long.click("#close")
        long.evaluate("moveTo(framing(sessions.at(-1).island.members))")


@pytest.mark.parametrize("long", ["phone"], indirect=True)
def test_on_a_phone_the_legend_is_whole_and_the_close_button_stays(long):
    (legend,), items = boxes(long, "#legend"), boxes(long, "#legend > *")
    assert len(items) == 10
    assert all(item["right"] <= 390 and item["bottom"] <= legend["bottom"] for item in items)
    open_panel(long, "leeks")
    assert long.evaluate("byId('panel').scrollBy(0, 9999), byId('panel').scrollTop") > 200
    (close,) = boxes(long, "#close")
    long.touchscreen.tap(close["left"] + 15, close["top"] + 15)
    assert long.is_hidden("#panel")


def test_a_chat_with_no_folder_stands_with_its_agent_and_offers_no_resuming(long):
    long.select_option("#project", label="No project")
    long.mouse.click(*label_spot(long, "quill"))
    long.click("#panel >> text=Plan the hedge")
    assert long.locator("#panel .buttons > *").all_inner_texts() == ["Copy note path", "Open in Obsidian"]


def test_the_canvas_follows_light_and_dark(long):
    red = "(paint(), stage.getImageData(onScreen(actions[0]).x, onScreen(actions[0]).y, 1, 1).data[0])"
    long.select_option("#project", "orchard")
    for scheme, side in (("dark", ">"), ("light", "<")):
        long.emulate_media(color_scheme=scheme)
        long.wait_for_function(f"() => {red} {side} 128")


# In a server's page


def test_a_served_graph_opens_the_reader_in_the_top_window(home, vault, memory, browser):
    vault.write("2026-10-27.md", "Frost.")
    vault.write("Trees/Scab & rust #2.md", "Two diseases.")
    session(home, "Study", 27, read=[vault.path / "Trees/Scab & rust #2.md", vault.path / "Trees/Gone.md"])
    memory.update()
    graph, (script, style) = memory.graph(served=True), hashes()
    outer = f'<meta charset="utf-8"><iframe width="900" height="600" srcdoc="{escape(graph)}"></iframe>'
    policy = f"default-src 'none'; img-src data:; script-src {script}; style-src {style}"

    def answer(route):
        route.fulfill(body=outer, content_type="text/html", headers={"content-security-policy": policy})

    def read_after(click):
        page.evaluate("location.hash = ''")
        click()
        page.wait_for_url("**/#/read/*")
        return memory.get(unquote(page.url.partition("#/read/")[2])).body

    with browser.new_page(reduced_motion="reduce") as page:
        page.route("**", answer)
        page.goto("http://localhost/")
        frame = page.frames[1]
        frame.wait_for_selector("body[data-ready]")
        page.keyboard.type("/")
        assert frame.evaluate("document.activeElement.id") == "search"
        position = dict(zip("xy", spot(frame, "Study"), strict=True))
        assert "All done." in read_after(lambda: frame.dblclick("#stage", position=position))
        assert "All done." in read_after(lambda: frame.click("text=Read the session"))
        assert "path" not in frame.inner_text("#panel")
        assert read_after(lambda: frame.click("#panel .note a")) == "Frost."
        frame.click("#panel >> text=Scab")
        assert read_after(lambda: frame.press("#panel", "Enter")) == "Two diseases."
        frame.evaluate("select(files.find((file) => file.label === 'Gone'))")
        assert "Read the note" not in frame.inner_text("#panel")
