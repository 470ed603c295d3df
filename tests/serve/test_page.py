"""The page in a real Chromium, at a desk and on a phone. One server and one memory serve every test."""

import os
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from support.helpers import ClaudeLog, Vault
from support.serving import TOKEN, serving
from support.tabs import PATIENCE, Tabs

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)

PULL = "https://github.com/ana/orchard/pull/7"
HOSTILE = "<img src=//other.example/x onerror=alert(1)> [run](javascript:alert(1)) ![far](https://other.example/a.png)"
EXPECTED = re.compile("status of 40[14]|ERR_CONNECTION_|ERR_FAILED")  # Chromium logs each request that fails.
SIZES = {
    "desktop": {"viewport": {"width": 1200, "height": 800}, "color_scheme": "light"},
    "phone": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "is_mobile": True, "has_touch": True},
}
on_both = pytest.mark.parametrize("size", SIZES)


def environment_of(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home), "TZ": "Europe/Paris", "JADIS_NOW": "2026-10-29T12:00:00"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    vault = Vault(home / "vault")
    vault.write("Scab & rust #2.md", f"---\ntags: [disease]\n---\nSpray the espalier. See [[2026-10-27]].\n\n{HOSTILE}")
    vault.write("2026-10-27.md", "Frost this morning. %%Wrap the figs.%%")

    log = ClaudeLog(home, "pruning", start="2026-10-27T09:00:00Z").user("Prune the apples")
    log.bash("pytest", "Exit code 1\nImportError: cannot import name 'shears'", True)
    log.tool("Edit", {"file_path": f"{log.cwd}/prune.py"}).bash("pytest").assistant("```python\ndef prune(): ...\n```")
    log.user("From now on, always use the long shears.").assistant("Noted.\n\n" * 40 + "The espalier is pruned.")
    log.bash("gh pr create --title 'Prune in winter'", PULL).tool("Edit", {"file_path": f"{log.cwd}/graft.py"})
    log.assistant("The pull request is open.").save()
    long = ClaudeLog(home, "counting", "/home/ana/code/cellar", "2026-09-10T06:00:00Z").user("Count the bottles")
    for number in range(1, 2500):
        long.assistant(f"Counted {number}.").user(f"Now rack {number}")
    long.assistant("All counted.").save()

    for arguments in (["collection", "add", str(vault.path)], ["update"]):
        subprocess.run([sys.executable, "-m", "jadis", *arguments], env=environment_of(home), check=True)
    with serving(environment=environment_of(home)) as running:
        yield running


@pytest.fixture(scope="module")
def tabs(browser):
    return Tabs(browser, SIZES)


@pytest.fixture
def visit(tabs, served):
    """Opens a view. The test fails on an error, a breach of the content policy, a dialog or an outside request."""

    def opened(view="", size="desktop", address=served.address, token=TOKEN):
        page = tabs.open(f"{address}/static/icon.svg", size)
        page.evaluate("(token) => (localStorage.token = token)", token)
        page.goto(f"{address}/#{view}")
        page.wait_for_selector("body[aria-busy=false]")
        return page

    yield opened
    requests, said = tabs.take_record()
    assert [url for url in requests if urlsplit(url).hostname != "127.0.0.1"] == []
    assert [each for each in said if not EXPECTED.search(each)] == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_the_printed_address_signs_in_once_and_the_token_does_at_any_time(visit, served):
    ticket = served.page.partition("#")[2]
    page = visit(ticket, token="")
    assert page.url == f"{served.address}/#/"
    page.reload()
    expect(page.locator(".row .title")).to_have_text(["Prune the apples", "Count the bottles"])

    page = visit(ticket, token="")
    expect(page.locator("main")).to_contain_text("jadis serve --token")
    for typed, shown in (("wrong", "That is not the token"), (TOKEN, "Prune the apples")):
        page.get_by_label("Token").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text(shown)
    assert TOKEN not in page.url


@on_both
def test_a_search_marks_its_passages_and_opens_one_at_its_line(visit, size):
    page = visit(size=size)
    page.keyboard.type("espal")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".result .title").first).to_be_focused()
    expect(page.locator(".result")).to_have_count(2)
    for key in ("Tab", "j"):  # It goes on from wherever the focus is.
        page.keyboard.press(key)
    expect(page.locator(".result .title").last).to_be_focused()
    page.get_by_label("Project").select_option("orchard")
    expect(page.locator(".result mark")).to_have_text(["espalier"])
    expect(page.locator(".result mark")).to_be_in_viewport()  # Its passage is taller than its box.
    assert fits(page)

    page.locator(".result mark").click()
    expect(page.locator("article mark")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".result")).to_have_count(1)
    page.reload()
    expect(page.get_by_label("Search", exact=True)).to_have_value("espal")
    expect(page.get_by_label("Project")).to_have_value("orchard")

    page.get_by_label("Search", exact=True).fill("frost")
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.locator(".result mark")).to_have_text(["Frost"])
    page.get_by_label("Search", exact=True).fill("xylophone")
    expect(page.locator(".state")).to_contain_text("Try fewer words")


@on_both
def test_the_reader_of_a_session(visit, served, size):
    page = visit("/read/pruning", size)
    expect(page.locator(".summary")).to_contain_text("The pull request is open.")
    expect(page.locator(".summary a")).to_have_attribute("href", PULL)
    expect(page.locator("header .facts").first).to_contain_text("Claude Code")
    expect(page.locator("pre .k")).to_have_text("def")
    expect(page.get_by_text("cannot import name")).to_be_hidden()
    page.get_by_text("1 failed").click()
    expect(page.get_by_text("cannot import name")).to_be_visible()
    assert fits(page)
    is_dark = page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(10, 9, 19)"
    assert is_dark == (size == "phone")

    for key, request in zip("jkj", ("From now on", "Prune the apples", "From now on"), strict=True):
        page.keyboard.press(key)
        expect(page.locator(":focus")).to_contain_text(request)

    page.get_by_role("button", name="Copy resume command").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    short_id = page.evaluate("navigator.clipboard.readText()").removeprefix("jadis resume ")
    assert served.http.get("/api/note", params={"ref": short_id}).json()["title"] == "Prune the apples"
    expect(page.get_by_text("Open in Obsidian")).to_have_attribute("href", re.compile(r"obsidian://open\?path=.*\.md"))


def test_a_session_of_5000_turns_comes_a_page_at_a_time(visit):
    page = visit("/read/counting")
    assert (page.locator(".outline a").count(), page.locator(".turn").count() < 200) == (2500, True)
    page.locator(".outline a").nth(2000).click()
    expect(page.locator(".turn.target")).to_contain_text("Now rack 2000")
    page.reload()
    expect(page.locator(".turn.target")).to_be_in_viewport()

    for side, place, beside in (("later", -1, "next"), ("earlier", 0, "previous")):
        edge = page.evaluate_handle("(place) => [...document.querySelectorAll('.turn')].at(place)", place)
        edge.evaluate("(turn) => turn.scrollIntoView()")
        page.wait_for_function(f"(turn) => turn.{beside}ElementSibling.matches('.turn')", arg=edge)
        assert 0 < edge.bounding_box()["y"] < 800, f"the {side} turns moved what was being read"
    racks = list(map(int, re.findall(r"Now rack (\d+)", page.inner_text("article"))))
    assert racks == list(range(racks[0], racks[-1] + 1))
    page.locator(".running").click()
    expect(page.locator(".turn").first).to_contain_text("Count the bottles")


def test_a_note_stays_text_and_the_keyboard_reaches_it(visit):
    page = visit("/projects")
    page.keyboard.press("/")
    expect(page.get_by_label("Search", exact=True)).to_be_focused()
    page.keyboard.type("spray")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".result .title")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Scab & rust #2")
    expect(page.locator("article")).to_contain_text("<img src=//other.example/x onerror=alert(1)> [run](javascript:")
    assert page.locator("main img").count() == 0
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_text("Frost this morning.", use_inner_text=True)
    page.evaluate("location.hash += '?q=figs'")
    expect(page.locator("article mark")).to_be_visible()


@on_both
def test_the_timeline_follows_its_calendar_and_back_restores_its_filters(visit, size):
    page = visit("/timeline", size)
    titles = page.locator(".row .title")
    page.get_by_role("link", name="27 Oct 2026, 1 session, 1 note").click()
    expect(page.locator("h1")).to_have_text("27 Oct 2026")
    expect(titles).to_have_text(["2026-10-27", "Prune the apples"])
    assert fits(page)

    page.get_by_label("Project").select_option("cellar")
    expect(page.locator(".state")).to_contain_text("Nothing in this period")
    page.go_back()
    expect(titles).to_have_count(2)
    expect(page.get_by_label("Project")).to_have_value("")
    page.go_forward()
    expect(page.get_by_label("Project")).to_have_value("cellar")
    page.get_by_role("link", name="Go to 10 Sep").click()
    expect(titles).to_have_text(["Count the bottles"])


@on_both
def test_a_projects_page_and_its_rules(visit, served, size):
    page = visit("/projects", size)
    page.get_by_role("link", name="orchard").click()
    for name, text in {"Open work": "graft.py", "Usual commands": "pytest", "Fixes": "name 'shears'"}.items():
        expect(page.get_by_role("region", name=name)).to_contain_text(text)
    expect(page.get_by_role("link", name="Prune in winter")).to_have_attribute("href", PULL)
    assert fits(page)

    for button, shown, state in (("Drop", "Dropped", "dropped"), ("Pin", "Pinned", "remembered")):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("region", name="Rules")).to_contain_text(shown)
        assert [rule["state"] for rule in served.http.get("/api/project?name=orchard").json()["rules"]] == [state]
    page.get_by_role("region", name="Fixes").get_by_role("link").click()
    expect(page.get_by_text("cannot import name")).to_be_in_viewport()


@on_both
def test_the_graph_opens_the_reader_and_back_finds_it_as_it_was(visit, size):
    page = visit("/graph", size)
    graph = page.frame_locator("iframe")
    graph.locator("body[data-ready] #search").fill("Prune the apples")
    graph.locator("#search").press("Enter")
    graph.get_by_text("Read the session").click()
    expect(page.locator("h1")).to_have_text("Prune the apples")
    page.go_back()
    expect(graph.locator("#panel")).to_be_visible()
    menu, heading = page.get_by_label("Period").bounding_box(), graph.locator("#period").bounding_box()
    assert heading["x"] + heading["width"] < menu["x"]
    assert page.locator("iframe").bounding_box()["y"] < 60


def test_a_page_whose_script_does_not_arrive_says_what_to_do(visit):
    page = visit()
    with page.route("**/rows.js", lambda route: route.abort()):
        page.reload()
    expect(page.locator("main")).to_contain_text("reload this page")


def test_an_empty_memory_a_wrong_address_and_a_stopped_server_say_what_to_do(visit, home):
    with serving(environment=environment_of(home)) as empty:
        page = visit(address=empty.address)
        state = page.locator(".state")
        expect(state).to_contain_text("jadis setup")
        page.goto(f"{empty.address}/#/read/100%")
        expect(state).to_contain_text("No note matches '100%'")
        empty.stop()
    page.get_by_role("link", name="Timeline").click()
    expect(state).to_contain_text("Run jadis serve again")
