"""Read messages as the model saw them, which is how the CLI's store and the transcripts keep a conversation."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime

from jadis.clients import editors
from jadis.clients.cursor.tools import Outcome, Tools, arguments_of, paths_in
from jadis.clients.records import Record, blocks_of, inside, parse_time, said_in, table_at, text_at, text_of
from jadis.sessions.steps import Message, Step, Subagent

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_CLOCK = re.compile(r"\w+, (\w{3})\w* (\d+), (\d{4}),? (\d+):(\d\d)\s([AP])M \(UTC(?:([+-])(\d+)(?::(\d\d))?)?\)")
_REASONING = re.compile(r"(?s)\A<think>.*?</think>|\[REDACTED\]\s*\Z")  # The second marks where some was left out.
_SHELL_RESULT = re.compile(r"(?s)Exit code: (-?\d+)\s*(?:Command output:\s+```\n(.*)```)?")


def steps_of(messages: list[Record], time: datetime, cwd: str, work_of: Callable[[str], list[Step]]) -> Iterator[Step]:
    """Yield the steps of messages that began at this time. `work_of` reads a subagent's, given its id."""
    tools, results = Tools(cwd), _results(messages)
    for message in messages:
        text = said_in(message)
        if _options(message).get("isSummary"):
            yield Message("", time, "summary", text)
        elif message.get("role") == "user":
            time = _time_in(text) or time
            yield Message("", time, "person", _typed(text))
        elif message.get("role") == "assistant":
            yield Message("", time, "assistant", _REASONING.sub("", text))
            for block in (each for each in blocks_of(message) if each.get("type") in ("tool-call", "tool_use")):
                name = text_at(block, "toolName") or text_at(block, "name")
                arguments = _arguments(block)
                waiting = results.get(text_at(block, "toolCallId") or text_at(block, "id"))
                outcome, subagent = waiting.pop(0) if waiting else (None, "")
                if name == "Task" and outcome:
                    work = work_of(subagent)
                    yield Subagent("", time, text_at(arguments, "description"), "" if work else outcome.output, work)
                else:
                    yield from tools.steps(time, name, arguments, outcome)


def has_content(messages: list[Record]) -> bool:
    """Return whether there is more than what Cursor sends before the first prompt."""
    return any(each.get("role") != "system" and not said_in(each).startswith("<user_info>") for each in messages)


def folders_in(messages: list[Record]) -> Iterator[str]:
    """Yield the path of each file that was used, and of the folders above it. The working folder is often one."""
    for block in (block for message in messages for block in blocks_of(message)):
        for path in map(editors.path_of, paths_in(_arguments(block))):
            yield from (path[: end.start()] for end in re.finditer("/|$", path) if end.start())


def _arguments(call: Record) -> Record:
    return arguments_of(call.get("args") or call.get("input"))


def _options(message: Record) -> Record:
    return table_at(table_at(message, "providerOptions"), "cursor")


def _typed(text: str) -> str:
    """Return what the person typed. Cursor's own messages begin with a tag, and have no query."""
    if "<user_query>" in text:
        return re.sub(r"(?s)<system_reminder>.*?</system_reminder>", "", inside("user_query", text))
    return "" if re.match(r"\s*<(?:[a-z]+_[a-z_]+|rules|timestamp)[ >]", text) else text


def _time_in(prompt: str) -> datetime | None:
    """Read the clock that newer releases put before a prompt, as in `Friday, Oct 30, 2026, 4:44 PM (UTC+8)`."""
    text = inside("timestamp", prompt.partition("<user_query>")[0])
    if clock := _CLOCK.fullmatch(text):
        month, day, year, hour, minute, half, sign, hours, minutes = clock.groups("")
        with suppress(ValueError):
            date = f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}"
            text = f"{date}T{int(hour) % 12 + 12 * (half == 'P'):02}:{minute}{sign or '+'}{hours:0>2}:{minutes:0>2}"
    return parse_time(text)


def _results(messages: list[Record]) -> dict[str, list[tuple[Outcome, str]]]:
    """Return each call's outcome, and its subagent's id if it has one. Some models use a call's id again."""
    results: dict[str, list[tuple[Outcome, str]]] = {}
    for message in messages:
        own = table_at(_options(message), "highLevelToolCallResult")
        details = table_at(own, "output")
        for block in (each for each in blocks_of(message) if each.get("type") in ("tool-result", "tool_result")):
            texts = (text_of(block.get(key)) for key in ("result", "content", "experimental_content"))
            output, is_error = next(filter(None, texts), ""), bool(own.get("isError") or block.get("is_error"))
            if shell := _SHELL_RESULT.match(output):
                output, is_error = shell[2] or output, shell[1] != "0"
            result = Outcome(output, is_error, "rejected" in details), text_at(details, "success", "agentId")
            results.setdefault(text_at(block, "toolCallId") or text_at(block, "tool_use_id"), []).append(result)
    return results
