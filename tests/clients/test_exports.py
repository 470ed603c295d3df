"""What the notes hold of ChatGPT's and Claude.ai's conversations."""

import json
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.exports import ChatGPTChat, ClaudeChat, export
from support.helpers import read_note, said, session_paths
from support.junk import JUNK, places_in

from jadis import JadisError, clients


@pytest.fixture
def imported(home, tmp_path, memory):
    def note_of(*chats):
        memory.import_export(export(tmp_path, *chats))
        return read_note(session_paths(home)[0])

    return note_of


def marker(*fields):
    return "\ue200" + "\ue202".join(fields) + "\ue201"


def rich_chatgpt():
    image = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://file_1", "metadata": {"dalle": None}}
    files = [{"name": "leaf.png", "mime_type": "image/png"}, {"name": "soil.pdf", "mime_type": "application/pdf"}]
    cite, name = marker("cite", "turn0search1"), marker("entity", '["disease", "Pear rust", 0]')
    reference = {"matched_text": cite, "items": [{"url": "https://example.org/rust?utm_source=chatgpt.com"}]}
    old_citation = {"start_ix": 5, "end_ix": 15, "metadata": {"url": "https://example.org/old"}}
    canvas = json.dumps({"name": "spray", "type": "code/python", "content": "print('copper')"})
    report = json.dumps({"report_message": {"content": {"parts": ["Junipers host it."]}}})
    return (
        ChatGPTChat("Rust")
        .say("system", "You are a model")
        .user({"content_type": "user_editable_context", "user_profile": "I farm"})
        .user("Context", metadata={"is_visually_hidden_from_conversation": True})
        .user({"content_type": "multimodal_text", "parts": [image, "What is it?"]}, metadata={"attachments": files})
        .assistant({"content_type": "thoughts", "thoughts": [{"content": "Hmm"}]})
        .assistant({"content_type": "code", "text": "search('spots')"}, recipient="web")
        .say("tool", "Ten pages")
        .assistant(
            f"It is {name}. {cite}{marker('filecite', 'turn0file0')}", metadata={"content_references": [reference]}
        )
        .assistant(
            "Spray【3†source】 soon【4†source】. 【Note】", metadata={"citations": [old_citation]}, create_time=None
        )
        .user({"content_type": "multimodal_text", "parts": [{"content_type": "audio_transcription", "text": "Go on"}]})
        .assistant(canvas, recipient="canmore.create_textdoc")
        .assistant('{"updates": [{"pattern": ".*", "replacement": "pass"}]}', recipient="canmore.update_textdoc")
        .say("tool", {"parts": [image | {"metadata": {"dalle": {"prompt": "A spotted leaf"}}}]})
        .say("tool", "", metadata={"chatgpt_sdk": {"widget_state": report}})
    )


def rich_claude():
    def use(name, **arguments):
        return {"type": "tool_use", "name": name, "input": arguments}

    attachments = [
        {"file_name": "", "extracted_content": "Never water at noon."},
        {"file_name": "soil.txt", "extracted_content": "pH 6"},
        {"file_name": "book.pdf", "extracted_content": "word " * 5000},
    ]
    return (
        ClaudeChat("Rust")
        .user(
            [{"type": "injected_prompt_block", "prompt": "Memory"}, {"type": "text", "text": "What is it?"}],
            attachments=attachments,
            files=[{"file_name": "leaf.png"}, {"file_name": "soil.txt"}],
        )
        .assistant(
            [
                {"type": "thinking", "thinking": "Hmm"},
                use("web_search", query="spots"),
                {"type": "tool_result", "name": "web_search", "content": [{"type": "text", "text": "Ten pages"}]},
                {"type": "text", "text": "Rust.", "citations": [{"details": {"url": "https://example.org/rust"}}]},
                use("artifacts", command="create", title="Plan", type="text/markdown", content="Spray in May."),
                use("artifacts", command="update", old_str="May", new_str="April"),
                use("create_file", path="/mnt/outputs/spray.py", file_text="print('```')"),
            ],
            text="```\nThis block is not supported on your current device yet.\n```",
        )
    )


def test_chatgpt_keeps_what_the_page_showed(imported):
    assert said(imported(rich_chatgpt())) == [
        "(image)\n\nWhat is it?\n\n(file: soil.pdf)",
        "It is Pear rust. (https://example.org/rust)\n\nSpray (https://example.org/old) soon. 【Note】",
        "Go on",
        "(document: spray)\n\n```python\nprint('copper')\n```\n\n(document: edited)\n\n```\npass\n```\n\n"
        "(image: A spotted leaf)\n\nJunipers host it.",
    ]


def test_claude_keeps_what_the_page_showed(imported):
    note = imported(rich_claude())
    assert said(note) == [
        "What is it?\n\n<pasted_content>\nNever water at noon.\n</pasted_content>\n\n(file: soil.txt)\n\n"
        "<pasted_content>\npH 6\n</pasted_content>\n\n(file: book.pdf)\n\n(file: leaf.png)",
        "Rust. (https://example.org/rust)\n\n(document: Plan)\n\nSpray in May.\n\n(document: edited)\n\n"
        "```\nApril\n```\n\n(document: spray.py)\n\n````py\nprint('```')\n````",
    ]
    assert "Never" not in note.turns()[0].typed


def test_an_old_claude_export_has_tags_and_no_order(imported):
    reply = '<antThinking>Hmm</antThinking>\n\n<antArtifact type="text/html" title="Page">\n<p>\n</antArtifact>'
    listed = [("human", 5, "Thanks"), ("assistant", 1, reply), ("human", 1, "Make a page")]
    messages = [{"sender": who, "created_at": f"2024-10-17T03:0{at}:00Z", "text": text} for who, at, text in listed]
    note = imported({"uuid": "old", "name": "", "chat_messages": messages})
    assert said(note) == ["Make a page", "(document: Page)\n\n```html\n<p>\n```", "Thanks"]
    assert note["title"] == "Make a page"


@pytest.mark.parametrize("kind", [ChatGPTChat, ClaudeChat])
def test_only_the_last_branch_is_read(kind, imported):
    chat = (
        kind("Edited").user("Peers?").assistant("Who?").back(2).user("Pears?").assistant("No").back(1).assistant("Yes")
    )
    assert said(imported(chat.record() | {"current_node": None})) == ["Pears?", "Yes"]


def test_chatgpt_follows_the_branch_that_was_shown_and_mends_times(imported):
    chat = ChatGPTChat("Shown").user("Pears?", create_time=None).assistant("No", create_time=1709975100000)
    shown = chat.path[-1]
    note = imported(chat.back(1).assistant("Yes").record() | {"current_node": shown})
    assert said(note) == ["Pears?", "No"]
    assert (note["started"], note["ended"]) == ("2024-03-09T10:00:00+01:00", "2024-03-09T10:05:00+01:00")


def test_ids_that_are_not_uuids_make_no_fork(home, imported):
    message = {"uuid": "1", "sender": "human", "created_at": "2024-10-17T03:00:00Z", "text": "Hello"}
    imported(*({"uuid": name, "chat_messages": [message]} for name in "ab"))
    assert [said(read_note(path)) for path in session_paths(home)] == [["Hello"], ["Hello"]]


@pytest.mark.parametrize("chat", [rich_chatgpt(), rich_claude()], ids=lambda chat: chat.agent)
@given(st.data())
def test_no_garbled_conversation_raises(chat, data):
    record = json.loads(json.dumps(chat.record()), parse_float=Decimal)
    places, junk = list(places_in(record)), JUNK | st.sampled_from([10**400, Decimal("1e999"), *chat.path])
    for at, value in data.draw(st.lists(st.tuples(st.integers(0, len(places) - 1), junk), max_size=15)):
        holder, key = places[at]
        holder[key] = value
    with suppress(JadisError):
        *messages, _ = clients.load(chat.agent).conversation(record).steps()
        assert all(isinstance(message.text, str) and message.time.tzinfo for message in messages)
