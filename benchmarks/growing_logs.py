"""One session in each client's format, to which the exchanges of Claude Code logs can be added."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

FOLDER = "/work/long"


class ClaudeCode:
    def __init__(self, home):
        self.path = home / ".claude/projects/long/long.jsonl"
        self.path.parent.mkdir(parents=True)

    def add(self, records):
        append(self.path, (record | {"sessionId": "long", "cwd": FOLDER} for record in records))


class Translation:
    """A log that takes the prompts, the replies and the calls, with their outputs. A second passes with each."""

    time = 1_790_000_000_000

    def translated(self, records):
        calls = {}
        for record in records:
            content = record["message"]["content"] if record["type"] in ("user", "assistant") else []
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                self.time += 1000
                if block["type"] == "text":
                    yield from self.message(record["type"], block["text"])
                elif block["type"] == "tool_use":
                    calls[block["id"]] = block
                elif call := calls.pop(block.get("tool_use_id"), None):
                    output = block["content"] if isinstance(block.get("content"), str) else ""
                    yield from self.call(call["name"], call["input"], output)

    @property
    def heading(self):
        return {"id": str(self.time), "timestamp": datetime.fromtimestamp(self.time / 1000, UTC).isoformat()}


class Gemini(Translation):
    def __init__(self, home):
        self.path = home / ".gemini/tmp/long/chats/session-long.jsonl"
        self.path.parent.mkdir(parents=True)
        (self.path.parents[1] / ".project_root").write_text(FOLDER)
        append(self.path, [{"sessionId": "long", "startTime": self.heading["timestamp"]}])

    def add(self, records):
        append(self.path, self.translated(records))

    def message(self, role, text):
        yield self.heading | {"type": "user" if role == "user" else "gemini", "content": text}

    def call(self, tool, arguments, output):
        call = {"name": "run_shell_command" if tool == "Bash" else tool, "args": arguments, "resultDisplay": output}
        yield self.heading | {"type": "gemini", "content": "", "toolCalls": [call | {"status": "success"}]}


class OpenClaw(Translation):
    def __init__(self, home):
        self.path, self.rows = home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", 0
        header = json.dumps({"type": "session", "id": "long", "cwd": FOLDER})
        create(
            self.path,
            f"""CREATE TABLE session_nodes (session_key, current_session_id, label);
            CREATE TABLE session_windows (session_id, session_key, transcript_updated_at);
            CREATE TABLE transcript_events (session_id, seq, event_json, PRIMARY KEY (session_id, seq));
            INSERT INTO session_windows VALUES ('long', 'main', 0);
            INSERT INTO transcript_events VALUES ('long', 0, '{header}');""",
        )

    def add(self, records):
        with closing(sqlite3.connect(self.path)) as database, database:
            for message in self.translated(records):
                self.rows += 1
                event = json.dumps(self.heading | {"type": "message", "message": message})
                database.execute("INSERT INTO transcript_events VALUES ('long', ?, ?)", [self.rows, event])

    def message(self, role, text):
        yield {"role": role, "content": [{"type": "text", "text": text}]}

    def call(self, tool, arguments, output):
        call = {"type": "toolCall", "id": "0", "name": "exec" if tool == "Bash" else tool, "arguments": arguments}
        yield {"role": "assistant", "content": [call]}
        yield {"role": "toolResult", "toolCallId": "0", "content": [{"type": "text", "text": output}]}


class Opencode(Translation):
    """A session of version 2."""

    def __init__(self, home):
        self.path = home / ".local/share/opencode/opencode.db"
        create(
            self.path,
            f"""CREATE TABLE session_v2 (id, parent_id, directory, title, time_created, time_updated);
            CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
            CREATE INDEX in_order ON session_message (session_id, seq);
            INSERT INTO session_v2 VALUES ('long', NULL, '{FOLDER}', '', {self.time}, 0);""",
        )

    def add(self, records):
        with closing(sqlite3.connect(self.path)) as database, database:
            for role, data in self.translated(records):
                row = [self.time, role, json.dumps(data | {"time": {"completed": self.time}})]
                database.execute("INSERT INTO session_message VALUES (?1, 'long', ?2, ?1, ?1, ?1, ?3)", row)

    def message(self, role, text):
        yield role, {"text": text} if role == "user" else {"content": [{"type": "text", "text": text}]}

    def call(self, tool, arguments, output):
        state = {"status": "completed", "input": arguments, "content": [{"type": "text", "text": output}]}
        yield "assistant", {"content": [{"type": "tool", "id": "0", "name": tool.lower(), "state": state}]}


LOGS = {"claude-code": ClaudeCode, "gemini": Gemini, "openclaw": OpenClaw, "opencode": Opencode}


def append(path, records):
    with path.open("a") as log:
        log.writelines(json.dumps(record) + "\n" for record in records)


def create(path, script):
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
