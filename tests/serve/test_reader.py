"""What the server renders for the page: Markdown that stays inert, pages of lines, and the words of a search."""

import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import ClaudeLog, session_paths

from jadis.memory.browsing import BrowsableMemory
from jadis.search.typed import matching_words
from jadis.serve.browsing import graph
from jadis.serve.markdown import line_to_html, to_html
from jadis.serve.reader import note, note_page
from jadis.serve.search import results
from jadis.system.jobs import Reporter

TAGS = set("a p br em strong s code pre span ul ol li blockquote hr table thead tbody tr th td".split())
ATTRIBUTES = set("href target rel title class start data-line data-kind".split())
PIECES = [
    *"<script> </script> <img <b> <!-- --> \" ' ` ``` ```html [ ] ( ) ![ [[ ]] | ]( ]: < > \\ * # &#106; &lt;".split(),
    *"javascript:x JAVASCRIPT:x data:text/html,x //other.example https://other.example/a.png file:///a b.md".split(),
    *[" ", "\n", "\n\n", "> [!idea] ", "- [ ] ", "|:-:|", " onclick=x", "\0", "é", "==", "%%", "[a](", "[a]"],
]


class Inert(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in TAGS or re.fullmatch("h[1-6]", tag)
        assert ATTRIBUTES.issuperset(dict(attrs))
        assert dict(attrs).get("href", "#/read/").lower().startswith(("https://", "http://", "mailto:", "#/read/"))


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_becomes_more_than_formatting_and_safe_links(text):
    Inert().feed(to_html(text, 1, "jadis://notes/a.md") + line_to_html(text))


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("See [[Scab#Cure|the cure]].", '<a href="#/read/%5B%5BScab%23Cure%5D%5D">the cure</a>'),
        ("[Up](../Big%20idea.md#top)", 'href="#/read/notes%2FBig%20idea.md"'),
        ("![A tree](https://other.example/a.png)", ">Image: A tree</a>"),
        ("(at https://other.example/a_b).", ">https://other.example/a_b</a>)."),
        ("[a][ref]\n\n[ref]: https://other.example", 'href="https://other.example"'),
        ("> [!idea]- Graft\n> In March", 'class="callout" data-kind="idea"'),
        ("One\n\n- [x] Prune", '<li data-line="12" class="task done">Prune</li>'),
        ("```python\ndef prune(): ...\n```", '<span class="k">def</span>'),
        ("```dataview\n<b>\n```", "<code>&lt;b&gt;"),
        ("|a|\n|-:|\n|1|", '<td class="right">'),
        ("- Filed <!-- jadis action 12 -->", ">Filed</li>"),
        ("==An *old* [one](https://a.example)== a == b == c", '<span class="highlight">An <em>old</em> <a '),
        ("a == b == c, `==d==`, 5%% more", ">a == b == c, <code>==d==</code>, 5%% more<"),
        ("Sow %%in\nMarch%% leeks", 'Sow <span class="comment">in<br>\nMarch</span> leeks'),
        ("A\n%%\n<b>\n\n- C\n%%\nD", '<pre class="comment" data-line="11"><code>&lt;b&gt;\n\n- C</code></pre>'),
    ],
)
def test_markdown(text, part):
    assert part in to_html(text, 10, "jadis://notes/trees/Apple.md")


@pytest.fixture
def browsable(home):
    return BrowsableMemory(Reporter())


def html_of(page):
    return "".join(item.get("html", "") for part in page["parts"] for item in part.get("items", [part]))


def test_a_long_notes_pages_hold_each_line_once_and_cut_no_code(vault, browsable):
    blocks = (f"Row {number}.\n\n```\ntop\n\nend\n```\n\n" for number in range(200))
    vault.write("Long.md", "\ufeff" + ("---\ntags: [rows]\n---\n" + "".join(blocks)).replace("\n", "\r\n"))
    pages = [note(browsable, "Long")["page"]]
    while later := pages[-1]["later"]:
        pages.append(note_page(browsable, "Long", later))
    whole = "".join(map(html_of, pages))
    assert len(pages) == 3
    assert re.findall(r'<p data-line="(\d+)">Row (\d+)', whole) == [(str(4 + 8 * n), str(n)) for n in range(200)]
    assert whole.count("top\n\nend") == 200
    assert note(browsable, "notes/Long.md:1500")["page"] == pages[2]


def test_a_session_keeps_the_users_own_notes_and_opens_by_its_id_despite_a_copy(home, memory, browsable):
    ClaudeLog(home, "pruning").user("Prune [[these]] #apples").assistant("# Done\n\n[How](https://a.example)").save()
    memory.update()
    [path] = session_paths(home)
    path.write_text(path.read_text() + "Mine, on [[Scab]].\n")
    path.with_name("another name.md").write_text(path.read_text())
    html = html_of(note(browsable, "pruning")["page"])
    assert all(part in html for part in ("Prune [[these]] #apples", ">Done</h1>", ">How</a>", ">Scab</a>"))


def test_an_empty_note_and_a_chat_log_open(home, vault, memory, browsable):
    vault.write("Empty.md", "")
    (home / "chats").mkdir()
    said = [("user", "First?"), ("assistant", "One."), ("user", "Second?"), ("assistant", "Two.")]
    (home / "chats/log.jsonl").write_text("".join(json.dumps({"role": r, "content": c}) + "\n" for r, c in said))
    memory.add_collection(home / "chats", chat=True)
    assert html_of(note(browsable, "notes/Empty.md")["page"]) == ""
    second = note(browsable, "chats/log.jsonl")["page"]["parts"][1]
    assert (second["line"], "Two." in second["html"]) == (3, True)


def test_a_projects_graph_has_all_its_sessions(home, memory, browsable, monkeypatch):
    monkeypatch.setattr("jadis.serve.browsing._SESSIONS_DRAWN", 1)
    for month in (3, 6, 9):
        ClaudeLog(home, f"in-{month}", start=f"2025-0{month}-01T09:00:00Z").user("Prune").assistant("Pruned.").save()
    memory.update()
    assert [graph(browsable, project=name)["html"].counts["sessions"] for name in (None, "orchard")] == [1, 3]


def test_search_by_meaning_is_offered_once_there_are_vectors(model, vault, memory, browsable):
    vault.write("Trees.md", "Cut back the apple branches in winter.")
    vault.write("Taxes.md", "Send the invoice to the accountant.")
    assert browsable.choices()["mode"] == []
    memory.embed()
    found = [results(browsable, "orchard pruning", mode=mode)["results"] for mode in browsable.choices()["mode"]]
    assert [each[0]["title"] for each in found] == ["Trees", "Trees"]


def test_a_misspelt_word_marks_the_one_that_was_found(vault, browsable):
    vault.write("Trees.md", "Two espaliers.")
    assert results(browsable, "esplaiers")["marks"] == ["espaliers"]


def test_only_an_unfinished_last_word_is_completed(vault, browsable):
    vault.write("Trees.md", "The espalier, the esplanade, the espalier. A pea, a pear, a pear. Grafted théâtre.")
    assert browsable.completed("old Esp") == "old espalier"
    for text in ("esp ", "pea", "graft", '"old esp', "-esp", "the", "zzz", ""):
        assert browsable.completed(text) == text


@pytest.mark.parametrize(
    ("question", "text", "words"),
    [
        ("the pruned apple", "The pruning of Apples, and pears.", ["Apples", "pruning"]),
        ("seance -genou", "La séance du genou.", ["séance"]),
        ("retry", "`withRetry()` in retry_test.go", ["retry", "withRetry"]),
        ("東京", "私は東京へ", ["東京"]),
    ],
)
def test_the_words_to_mark(question, text, words):
    assert matching_words(question, [text]) == words
