"""A turn's start on one line, as outcomes, requests and outlines quote it."""

import pytest
from support.helpers import ClaudeLog

from jadis.notes.flat import flattened, in_lines
from jadis.serve.markdown import line_to_html


@pytest.mark.parametrize(
    ("text", "flat"),
    [
        ("Try:\n```sh\n# all\nls **/`x`\n```\nThen **go**.", "Try: `# all ls **/x` Then go."),
        ("Cut:\n~~~\n- left open", "Cut: `- left open`"),
        ("| Bed | Crop |\n|:--|--:|\n| 1 | leek |\n\n---\nSown.", "• Bed – Crop • 1 – leek · Sown."),
        ("## Done\n1. Sow\n   early\n* Weed\n## Next\nRest", "Done · 1. Sow early • Weed · Next · Rest"),
        ("Renamed `## Unreleased` - see #7 and -1", "Renamed `## Unreleased` - see #7 and -1"),
    ],
)
def test_blocks_leave_no_stray_marks(text, flat):
    assert flattened(text) == flat


def test_a_page_gives_items_their_lines_again_and_closes_code_that_was_cut():
    assert in_lines("1. Sow on port 80. Soon • Weed · Rest · 2.…") == "1. Sow on port 80. Soon\n• Weed\nRest…"
    assert line_to_html("Run `make all…") == "Run <code>make all…</code>"


def test_a_bare_command_gives_way_to_the_days_first_real_request(home, memory):
    log = ClaudeLog(home, start="2026-10-27T09:00:00Z").user("/remote-control").assistant("On.")
    log.user("Prune the old apples").assistant("Run:\n\n```sh\nmake\n```").user("Then all of the young pears").save()
    memory.update()
    [session] = memory.recall()
    assert (session.activity[0].request, session.outcome) == ("Prune the old apples", "Run: `make`")
