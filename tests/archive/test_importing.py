"""`jadis import`: the forms that an export comes in, importing again, and what must stay out."""

import json
import shutil
import tracemalloc
import zipfile

import pytest
from support.exports import ChatGPTChat, ClaudeChat, as_json, export, write_zip
from support.helpers import ClaudeLog, read_note, said, session_paths

from jadis import Caller, Memory
from jadis.clients.export_files import read_items
from jadis.system.places import Places

both = pytest.mark.parametrize("kind", [ChatGPTChat, ClaudeChat])


def pears(kind=ChatGPTChat):
    return kind("Pears").user("When do I prune pears?").assistant("In février, before the buds.")


def plums(kind=ChatGPTChat):
    return kind("Plums", "2025-06-01T22:30:00Z").user("And plums?").assistant("In summer.")


def counts(done):
    return {name: number for name, number in done._asdict().items() if number}


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def configure(text):
    Places().config_file.parent.mkdir(parents=True, exist_ok=True)
    Places().config_file.write_text(text)


@both
def test_each_conversation_becomes_a_note_at_its_date_and_is_found(kind, home, tmp_path, cli, memory):
    path = export(tmp_path, plums(kind), pears(kind), kind("Nothing said"))
    assert cli("import", path).out == "Conversations: 2 new, 1 with no text.\n"
    notes = list(map(read_note, session_paths(home)))
    assert [(note["title"], note["date"], note["agent"]) for note in notes] == [
        ("Pears", "2024-03-09", kind.agent),
        ("Plums", "2025-06-02", kind.agent),
    ]
    assert said(notes[0]) == ["When do I prune pears?", "In février, before the buds."]
    assert [result.title for result in memory.search("buds", agent=kind.agent)] == ["Pears"]
    assert "Pears" in cli("recall", "2024-03").out

    before = files_in(home / ".local/share")
    again = cli("import", path, "--json").json
    assert again == {"new": 0, "updated": 0, "unchanged": 2, "kept_out": 0, "empty": 1, "skipped": 0}
    memory.update(rebuild=True)
    assert files_in(home / ".local/share") == before
    assert memory.status().problems == []
    assert f"{kind.agent}: 2 sessions imported" in cli("status").out


def test_an_export_is_read_in_every_form(home, tmp_path, memory):
    parts = {"conversations-000.json": as_json(pears()), "conversations-001.json": as_json(plums())}
    others = {"shared_conversations.json": '[{"id": "x"}]', "__MACOSX/._conversations-000.json": b"\0\5"}
    split = write_zip(tmp_path / "split.zip", parts | others)
    shutil.unpack_archive(split, tmp_path / "unpacked/export")
    (several := tmp_path / "several").mkdir()
    for number, text in enumerate(parts.values()):
        write_zip(several / f"conversations-00{number}.zip", {"conversations.json": text})
    (several / "projects-000.zip").write_text("Never opened")
    forms = [
        [split],
        [tmp_path / "unpacked"],
        [tmp_path / "unpacked/export" / name for name in parts],
        [several],
        [write_zip(tmp_path / "portal.zip", {"User Online Activity/Conversations_1-0001.zip": split.read_bytes()})],
    ]
    text = json.dumps([pears().record(), plums().record()], indent=2, ensure_ascii=False)
    saved = [text.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")]
    for number, data in enumerate([*saved, text.replace("\n", "\r\n").encode(), b'{"conversations": %b}' % saved[2]]):
        (tmp_path / f"{number}.txt").write_bytes(data)
        forms.append([tmp_path / f"{number}.txt"])
    for number, paths in enumerate(forms):
        assert counts(Memory(other := home / str(number)).import_export(*paths)) == {"new": 2}
        assert said(read_note(session_paths(other)[0]), "assistant") == ["In février, before the buds."]


@both
@pytest.mark.parametrize("loses_state", [False, True])
def test_a_newer_export_adds_only_what_is_new(kind, loses_state, home, tmp_path, memory):
    def import_again(*chats):
        if loses_state:
            shutil.rmtree(Places().state, ignore_errors=True)
        return counts(memory.import_export(export(tmp_path, *chats)))

    chat = pears(kind)
    first = chat.record()
    assert import_again(chat) == {"new": 1}
    assert import_again(chat.user("With a saw?").assistant("Yes."), plums(kind)) == {"new": 1, "updated": 1}
    assert import_again(chat.back(1).assistant("With shears.")) == {"updated": 1}  # a retry
    assert import_again(chat.back(2).user("With a knife?").assistant("No.")) == {"updated": 1}  # an edit
    chat.title = "Pruning"
    assert import_again(chat.user("Thanks")) == {"updated": 1}
    assert import_again(chat) == import_again(first) == {"unchanged": 1}
    note = read_note(session_paths(home)[0])
    assert said(note)[2:] == ["With a saw?", "Yes.", "With shears.", "With a knife?", "No.", "Thanks"]
    assert (note["title"], len(session_paths(home))) == ("Pruning", 2)


def test_a_fork_holds_only_its_own_turns_and_brings_back_none_that_were_forgotten(home, tmp_path, memory):
    fork = pears().fork("Branch", "2024-05-01T09:00:00Z").user("And quinces?")
    path = export(tmp_path, fork, pears())
    memory.import_export(path)
    origin, branch = map(read_note, session_paths(home))
    assert (len(said(origin)), said(branch), branch["forked_from"]) == (2, ["And quinces?"], pears().id)

    memory.forget(pears().id)
    shutil.rmtree(Places().state)
    assert counts(memory.import_export(path)) == {"kept_out": 1, "unchanged": 1}
    assert not any(b"buds" in data for data in files_in(home).values())


def test_secrets_are_redacted_and_exclusions_apply(home, tmp_path, memory):
    token = "ghp_" + "a1B2" * 9
    path = export(tmp_path, ClaudeChat(f"Token {token}").user(f"Why is {token} refused?"))
    configure('exclude = ["-"]')
    assert (counts(memory.import_export(path)), session_paths(home)) == ({"kept_out": 1}, [])
    configure("")
    assert counts(memory.import_export(path)) == {"new": 1}
    assert not any(token.encode() in data for data in files_in(home).values())


def test_a_deleted_note_comes_back_only_when_asked_for(home, tmp_path, cli, memory):
    memory.import_export(path := export(tmp_path, pears(), plums()))
    session_paths(home)[0].unlink()
    assert counts(memory.import_export(path)) == {"unchanged": 2}
    assert "jadis import" in cli("recover").out
    assert counts(memory.import_export(path)) == {"new": 1, "unchanged": 1}


def test_it_has_no_project_and_resumes_in_another_client(home, tmp_path, cli, memory):
    ClaudeLog(home).user("Count the trees").assistant("Twelve.").save()
    chat = ChatGPTChat("Style", "2026-10-29T08:00:00Z").user("From now on, always answer in French.").assistant("Oui ?")
    memory.import_export(export(tmp_path, chat))
    brief = Memory(caller=Caller("claude-code", "next", "/home/ana/code/orchard")).brief()
    assert "Count the trees" in brief
    assert "French" not in brief
    assert "--agent" in cli("resume", chat.id, "--print").err
    assert memory.resume(chat.id, agent="codex").is_hand_over


def test_a_long_number_in_a_message_is_kept(home, tmp_path, memory):
    memory.import_export(export(tmp_path, pears().user(digits := "1234567890" * 900)))
    assert digits in session_paths(home)[0].read_text("utf-8")


def test_a_wrong_or_damaged_file_is_named_and_changes_nothing(home, tmp_path, cli, memory):
    memory.import_export(export(tmp_path, pears()))
    before, text = files_in(home), as_json(plums(), pears().user("More"))
    stored = write_zip(tmp_path / "stored.zip", {"conversations.json": text}, zipfile.ZIP_STORED).read_bytes()
    shards = write_zip(tmp_path / "shards.zip", {"conversations-000.json": text, "conversations-001.json": text[:-9]})
    cases = {
        "damaged or cut short": [
            text[:-1],
            text + "]",
            text[:-40] + "\0" * 39 + "]",
            stored[:-30],
            stored.replace(b"More", b"Less"),
            shards.read_bytes(),
            "[" * 20_000,
            f'[{{"mapping": {{}}, "count": {"9" * 5000}, "weight": 1.5, "title": "é", "rank": 3}}]',
        ],
        "holds no conversations": [
            "",
            "[]",
            "[1, 2]",
            '[{"uuid": "u", "full_name": "Ana"}]',
            '{"data_files": []}',
            "<html>",
            bytes(range(256)),
            write_zip(tmp_path / "photos.zip", {"pear.jpg": ""}).read_bytes(),
        ],
        "format may have changed": [text.replace('"parts"', '"pieces"')],
    }
    for message, contents in cases.items():
        for content in contents:
            (path := tmp_path / "given").write_bytes(content.encode() if isinstance(content, str) else content)
            run = cli("import", path)
            assert (run.code, message in run.err, str(path) in run.err) == (1, True, True), (content, run.err)
    assert "No such file" in cli("import", export(tmp_path, plums()), tmp_path / "gone").err
    assert files_in(home) == before


def test_one_bad_conversation_is_reported_and_the_others_are_kept(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("jadis.sessions.builder.LONGEST_CONVERSATION", 1000)
    undated = {"uuid": "undated", "chat_messages": [{"sender": "human", "text": "Hello"}]}
    run = cli("import", export(tmp_path, pears(), None, plums().user("long " * 300), undated))
    assert run.out == "Conversations: 1 new, 3 skipped.\n"
    assert "undated: it has no date" in run.err
    assert "item 2 of" in run.err
    assert plums().id in run.err


def test_items_are_streamed_and_half_an_emoji_spoils_none(tmp_path):
    item = {"cut": "\ud83d A \udc4d, \\ud83d \\\ud83d", "whole": "👍," * 300, "seed": 10**30}
    (path := tmp_path / "large.json").write_text(json.dumps([item] * 1500))
    mended = item | {"cut": "\ufffd A \ufffd, \\ud83d \\\ufffd"}
    tracemalloc.start()
    try:
        assert sum(each == mended for each in read_items(path)) == 1500
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()
