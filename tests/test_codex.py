"""Codex's logs, hooks and settings, on invented logs."""

import json
import random
import tomllib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest
import zstandard
from helpers import read_note, said, session_paths
from hooking import Hooks

from jadis import agents
from jadis.agents.base import Log, UnknownFormatError
from jadis.config import Config
from jadis.places import Places

CWD = "/home/ana/code/orchard"
PR = "https://github.com/ana/orchard/pull/7"
CREATE = "gh pr create --title 'Prune in winter'"
DEPLOY = ("vercel --prod", "Production: https://orchard-ana.vercel.app [2s]\n")
PATCH = "*** Begin Patch\n*** Add File: trees.py\n+AGE = 3\n*** End Patch"


def clock_id(number):
    return f"01a00000-{number:04}-7000-8000-000000000000"


class Rollout:
    """Builds a log, a second to a record. It is of the newest format unless `history_mode=None`."""

    def __init__(self, home, number=1, second=0, part="", **meta):
        self.session_id, self.cwd, self.records = clock_id(number), CWD, []
        self.path = home / f".codex/sessions/2026/10/28/rollout-2026-10-28T10-00-00-{self.session_id}{part}.jsonl"
        self._time = datetime(2026, 10, 28, 9, tzinfo=UTC) + timedelta(seconds=second)
        usual = {"id": self.session_id, "cwd": CWD, "git": {"branch": "main"}, "history_mode": "paginated"}
        self.add("session_meta", **usual | meta)

    def add(self, kind, /, **payload):
        self.records.append(
            {"timestamp": self._time.isoformat(), "ordinal": len(self.records), "type": kind, "payload": payload}
        )
        self._time += timedelta(seconds=1)
        return self

    def event(self, kind, /, **fields):
        return self.add("event_msg", type=kind, **fields)

    def item(self, kind, /, **fields):
        return self.event("item_completed", item={"type": kind, "id": f"exec-{len(self.records)}", **fields})

    def says(self, role, text, **fields):
        self.add("response_item", type="message", role=role, content=[{"text": text}])
        if not self.records[0]["payload"]["history_mode"]:
            return self.event("user_message" if role == "user" else "agent_message", message=text)
        return self.item("UserMessage" if role == "user" else "AgentMessage", content=[{"text": text}], **fields)

    def turn(self, prompt, reply):
        return self.says("user", prompt).says("assistant", reply)

    def command(self, command, output, code=0, **fields):
        argv = ["/bin/bash", "-lc", command]
        return self.item("CommandExecution", command=argv, aggregated_output=output, exit_code=code, **fields)

    def call(self, name, arguments, output):
        call = f"call_{sha256(repr((arguments, output)).encode()).hexdigest()[:8]}"
        if isinstance(arguments, str):
            self.add("response_item", type="custom_tool_call", name=name, input=arguments, call_id=call)
        else:
            self.add("response_item", type="function_call", name=name, arguments=json.dumps(arguments), call_id=call)
        return self.add("response_item", type="function_call_output", call_id=call, output=output)

    def save(self, count=None):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records[:count]))
        return self


def subagent(home, second=3, **meta):
    spawn = {"subagent": {"thread_spawn": {"parent_thread_id": clock_id(1)}}}
    return Rollout(home, 5, second, source=spawn, forked_from_id=clock_id(1), agent_path="/root/open_pr", **meta)


def printed(state, text):
    return f"Chunk ID: 1\nWall time: 1.0 seconds\n{state}\nOutput:\n{text}"


def events(note):
    return [tuple(filter(None, event)) for turn in note.turns() for event in turn.events if event.verb != "action"]


@pytest.fixture
def notes(home, cli):
    def update():
        result = cli("update")
        assert (result.code, "jadis:" in result.err) == (0, False), result.err
        return list(map(read_note, session_paths(home)))

    return update


@pytest.fixture
def journal(cli):
    return lambda: [(line["action"], line["pointer"]) for line in cli("actions", "--json").json]


def newest(home):
    log = Rollout(home, source="exec")
    log.add("response_item", type="message", role="developer", content=[{"text": "Injected by a hook"}])
    log.says("user", "Prune the trees").call("exec", 'tools.exec_command({cmd: "make"})', "Script completed")
    log.command("make", "error: no saw\n", 2).command("ls", "", source="user_shell").command(CREATE, PR)
    log.item("FileChange", status="completed", changes={f"{CWD}/trees.py": {"type": "add"}})
    log.item("McpToolCall", server="jadis", tool="search", arguments={"query": "saw"}, result={"content": []})
    log.add("compacted", message="Another language model started to solve this:\nThe saw is missing.")
    return log.says("assistant", "Pruned.")


def older(home):
    log = Rollout(home, history_mode=None).says("user", "Prune the trees")
    log.call("exec_command", {"cmd": "make"}, printed("Process exited with code 2", "error: no saw\n"))
    log.call("exec_command", {"cmd": "rm -r trees"}, "exec command rejected by user")
    log.call("apply_patch", PATCH, json.dumps({"output": "Success.", "metadata": {"exit_code": 0}}))
    log.call("exec_command", {"cmd": CREATE}, printed("Process running with session ID 9", ""))
    log.call("write_stdin", {"session_id": 9}, printed("Process exited with code 0", PR))
    return log.says("assistant", "Pruned.")


def test_the_newest_format(home, notes, journal):
    newest(home).save()
    [note] = notes()
    assert (note["agent"], note["project"], note["branch"], note["scripted"]) == ("codex", "orchard", "main", "true")
    assert said(note) == ["Prune the trees", "The saw is missing.", "Pruned."]
    assert events(note) == [
        ("failed", "make", "error: no saw"),
        ("ran", "ls"),
        ("ran", CREATE),
        ("changed", "trees.py"),
        ("ran", "jadis search saw"),
    ]
    assert journal() == [("pr.created", PR)]


def test_the_older_format_and_output_that_comes_in_a_later_call(home, notes, journal):
    older(home).save()
    [note] = notes()
    assert said(note) == ["Prune the trees", "Pruned."]
    assert events(note) == [("failed", "make", "error: no saw"), ("changed", "trees.py"), ("ran", CREATE)]
    assert journal() == [("pr.created", PR)]


def test_the_oldest_format(home, notes, journal):
    log = Rollout(home)
    texts = ("<user_instructions>Be brief", f"<environment_context>\n  <cwd>{CWD}</cwd>", "Prune the trees")
    log.records = [
        {"id": log.session_id, "timestamp": "2025-08-30T09:00:00Z", "instructions": None},
        {"record_type": "state"},
        *({"type": "message", "role": "user", "content": [{"text": text}]} for text in texts),
        {"type": "function_call", "name": "shell", "call_id": "c", "arguments": {"command": ["bash", "-lc", CREATE]}},
        {"type": "function_call_output", "call_id": "c", "output": json.dumps({"output": PR, "metadata": {}})},
    ]
    log.save()
    [note] = notes()
    assert (note["project"], note["date"], said(note)) == ("orchard", "2025-08-30", ["Prune the trees"])
    assert journal() == [("pr.created", PR)]


def test_commands_known_only_from_a_script(home, notes, journal):
    log = Rollout(home, history_mode=None).says("user", "Open it")
    script = f'const hint = "cmd: \'decoy\'";\ntext(await tools.exec_command({{\n  cmd: "{CREATE}"}}));'
    log.call("exec", script, "Script running with cell ID 4\nWall time 10.0 seconds\nOutput:\n")
    running = json.dumps({"chunk_id": "1", "session_id": 9, "output": ""})
    log.call("wait", {"cell_id": "4"}, [{"text": "Script completed\nOutput:\n"}, {"text": running}])
    log.call("exec", "text((await tools.write_stdin({session_id: 9})).output)", f"Script completed\nOutput:\n{PR}")
    log.call("exec", f"await tools.apply_patch({json.dumps(PATCH)})", "Script completed\nOutput:\n{}").save()
    assert events(notes()[0]) == [("ran", CREATE), ("changed", "trees.py")]
    assert journal() == [("pr.created", PR)]


def test_a_log_that_is_migrated_compressed_and_archived_adds_only_its_new_turn(home, notes):
    log = older(home).save()
    [before] = notes()
    log.path.unlink()
    log.records[0]["payload"]["history_mode"] = "paginated"
    for number, record in enumerate(log.records):
        if kind := {"user_message": "UserMessage", "agent_message": "AgentMessage"}.get(record["payload"].get("type")):
            item = {"type": kind, "id": f"item-{number}", "content": [{"text": record["payload"]["message"]}]}
            record["payload"] = {"type": "item_completed", "item": item}
    log.turn("Prune the trees", "Pruned.").save()
    (archived := home / ".codex/archived_sessions").mkdir()
    (archived / f"{log.path.name}.zst").write_bytes(zstandard.compress(log.path.read_bytes()))
    log.path.unlink()
    [after] = notes()
    assert (said(after), events(after)) == (said(before) * 2, events(before))


def test_a_rewind_and_a_new_name_go_to_the_same_note(home, notes):
    Rollout(home).turn("Use a saw", "Sawn.").save()
    notes()
    Rollout(home, second=60, part=f"_{clock_id(2)}", history_base={}).turn("Use shears", "Cut.").save()
    assert [said(note) for note in notes()] == [["Use a saw", "Sawn.", "Use shears", "Cut."]]
    (home / ".codex/session_index.jsonl").write_text(json.dumps({"id": clock_id(1), "thread_name": "Pruning"}))
    assert [note["title"] for note in notes()] == ["Pruning"]


def test_forks_name_their_origin_and_keep_only_their_own_turns(home, notes):
    origin = Rollout(home, history_mode=None).event("task_started", turn_id=clock_id(2)).turn("Use a saw", "Sawn.")
    replaying = Rollout(home, 3, 60, history_mode=None, forked_from_id=origin.session_id)
    for record in origin.records:
        replaying.add(record["type"], **record["payload"])
    for log in (origin, replaying, Rollout(home, 4, 120, forked_from_id=origin.session_id, history_base={})):
        log.event("task_started", turn_id=clock_id(9)).turn("Again", "Done.").save()
    assert [(note["forked_from"], said(note, "person")) for note in notes()] == [
        ("", ["Use a saw", "Again"]),
        *[(origin.session_id, ["Again"])] * 2,
    ]


@pytest.mark.parametrize("meta", [{"subagent_history_start_ordinal": 2}, {}])
def test_a_subagent_belongs_to_its_parent(home, notes, cli, meta):
    activity = {"agent_thread_id": clock_id(5), "agent_path": "/root/open_pr"}
    parent = Rollout(home).says("user", "Delegate it").item("SubAgentActivity", kind="started", **activity).save()
    child = subagent(home, **meta).command(CREATE, "https://github.com/ana/copied/pull/1")
    child.event("task_started", turn_id=clock_id(6)).command(CREATE, PR).says("assistant", "Opened.").save()
    assert [said(note) for note in notes()] == [["Delegate it"]]
    assert [(line["pointer"], line["session_id"]) for line in cli("actions", "--json").json] == [(PR, clock_id(1))]

    parent.turn("Wait", "Waiting.").event("token_count").item("SubAgentActivity", kind="completed", **activity)
    report = [{"text": "Message Type: FINAL_ANSWER\nPayload:\nOpened."}]
    parent.add("response_item", type="agent_message", author="/root/open_pr", content=report).save()
    [note] = notes()
    [turn] = [turn for turn in note.turns() if turn.role == "subagent"]
    assert (turn.label, turn.text, len(turn.events)) == ("open pr", "Opened.", 1)


def test_a_subagent_whose_parent_is_gone(home, notes):
    subagent(home, subagent_history_start_ordinal=1).says("assistant", "Opened.").save()
    assert [(note["session_id"], said(note)) for note in notes()] == [(clock_id(1), ["Opened."])]


def test_the_persons_answer_to_a_question(home, notes):
    questions, answers = [{"id": "a", "question": "Which tool?"}], {"answers": {"a": {"answers": ["Shears"]}}}
    Rollout(home).call("request_user_input", {"questions": questions}, json.dumps(answers)).save()
    assert said(notes()[0], "person") == ["> Which tool?\n\nShears"]


def test_a_changed_format_is_reported_and_an_unused_session_is_not(home, cli):
    unused = Rollout(home).event("task_started").save()
    changed = Rollout(home, 2).add("utterance", text="Prune the trees").save()
    cli("update")
    problems = "\n".join(cli("status", "--json").json["problems"])
    assert changed.path.name in problems
    assert unused.path.name not in problems


def test_codex_home(home, notes, monkeypatch):
    newest(home).save()
    monkeypatch.setenv("CODEX_HOME", str((home / ".codex").rename(home / "elsewhere")))
    assert len(notes()) == 1


def garbled(value, rng):
    if rng.random() < 0.06:
        return rng.choice([None, 7, True, "", "\ud83d", "{", "[1]", [], [None], {}, {"type": []}, [[{}]]])
    if isinstance(value, dict):
        return {key: garbled(each, rng) for key, each in value.items()}
    return [garbled(each, rng) for each in value] if isinstance(value, list) else value


def test_no_garbled_record_raises(home):
    agent, config, rng, turns = agents.load("codex"), Config(Places(home)), random.Random(5), 0
    for build in [newest, older, lambda home: subagent(home).turn("Hi", "Hello")] * 100:
        log = build(home)
        log.records = [garbled(record, rng) for record in log.records]
        found = Log("codex", str(log.save().path))
        agent.glance(found)
        with suppress(UnknownFormatError):
            turns += sum(len(session.entries) for session in agent.read(found, config))
    assert turns > 500


def test_a_live_action_is_not_counted_again_from_the_log(home, notes, journal):
    def fire(log, command, output, call_id):
        payload = {"hook_event_name": "PostToolUse", "session_id": log.session_id, "transcript_path": str(log.path)}
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}
        assert not Hooks(home).feed(json.dumps(payload | call | {"tool_use_id": call_id}).encode(), "codex")

    log = Rollout(home).says("user", "Ship it").save()
    fire(log, *DEPLOY, "exec-a")
    fire(log, "gh pr merge 7 -R ana/orchard", "Killed", "exec-b")  # hooks are not told that it failed
    assert len(live := journal()) == 1
    log.command(*DEPLOY, id="exec-a").save()
    notes()
    assert journal() == live


def test_the_brief_and_what_compaction_dropped(home, notes):
    def start(log, source):
        payload = {"hook_event_name": "SessionStart", "session_id": log.session_id, "cwd": CWD, "source": source}
        return hooks.feed(json.dumps(payload | {"transcript_path": str(log.save().path)}).encode(), "codex").decode()

    hooks, earlier = Hooks(home), older(home).save()
    notes()
    assert PR in start(Rollout(home, 2, source="cli"), "startup")
    assert not start(Rollout(home, 3, source="exec"), "startup")
    assert "trees.py" in start(earlier, "compact")
    hooks.settle()


def test_setup_appends_its_hooks_and_leaves_their_approval_to_the_user(home, cli):
    def waits_for_approval():
        return any("approve" in problem for problem in cli("status", "--json").json["problems"])

    (home / ".codex").mkdir()
    hooks, config = home / ".codex/hooks.json", home / ".codex/config.toml"
    own = {"hooks": [{"type": "command", "command": "notify"}]}
    hooks.write_text(json.dumps({"hooks": {"Stop": [own]}}))
    config.write_text('model = "x"  # mine\n')
    result = cli("setup", "--yes", "--no-semantic", "--agent", "codex")
    assert "approve" in result.out + result.err
    assert tomllib.loads(config.read_text()).keys() == {"model", "mcp_servers"}
    assert "$recall" in result.out
    assert (home / ".agents/skills/recall/SKILL.md").is_file()
    installed = json.loads(hooks.read_text())["hooks"]
    assert installed["Stop"][0] == own
    assert waits_for_approval()

    names = {"SessionStart": "session_start", "PostToolUse": "post_tool_use", "PreCompact": "pre_compact"}
    with config.open("a") as file:
        for name, event in (names | {"Stop": "stop", "SessionEnd": "session_end"}).items():
            group = installed[name][-1]
            identity = group | {"event_name": event, "hooks": [group["hooks"][0] | {"async": False}]}
            digest = sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
            file.write(f'[hooks.state."{hooks}:{event}:{len(installed[name]) - 1}:0"]\n')
            file.write(f'trusted_hash = "sha256:{digest}"\n')
    cli("setup", "--yes", "--no-semantic", "--agent", "codex")
    assert not waits_for_approval()
    hooks.write_text(hooks.read_text().replace("10", "11"))
    assert waits_for_approval()
