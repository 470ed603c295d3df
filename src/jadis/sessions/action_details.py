"""Fill in what an action's own call does not say, from what the session did before it."""

import os
import re
from collections.abc import Mapping

from jadis.journal.actions import Action, Call
from jadis.journal.note import ActionRecord
from jadis.sessions.hearts import says_enough
from jadis.sessions.titles import request_as_title


def title_for(
    action: Action, earlier: list[ActionRecord], last_request: str, pr_titles: Mapping[str, str]
) -> str | None:
    """Return a title for an action that has none. One request may merge many, so a merge never takes its words."""
    if action.action != "pr.merged":
        if says_enough(request := request_as_title(last_request)):
            return request
        made = (each for _, _, each, *_ in reversed(earlier) if each.action in ("commit.created", "pr.created"))
        return next((each.title for each in made), request or None)
    number = re.split(r"[#/!]", action.pointer)[-1]
    opened = (each for _, _, each, *_ in earlier if each.action == "pr.created" and each.repo == action.repo)
    return next((each.title for each in opened if each.pointer.endswith(f"/{number}")), pr_titles.get(number))


def completed(action: Action, call: Call, earlier: list[ActionRecord]) -> Action:
    """Complete a bare `#44` from the session's earlier actions: `gh pr merge 44` prints no address."""
    if not action.pointer.startswith("#"):
        return action
    noun, ending = action.action.partition(".")[0], "/" + action.pointer[1:]
    kinds = ("issue.created", "pr.created") if noun == "comment" else (f"{noun}.created",)
    actions = (record.action for record in earlier)
    opened = {each for each in actions if each.action in kinds and each.pointer.endswith(ending)}
    if len(opened) != 1:
        return action
    (own,) = opened
    folders = re.findall(r"\b(?:cd|pushd) +([^;&|\n]+)", str(call.arguments.get("command")))
    if any(os.path.basename(each.strip(" \"'/")) != os.path.basename(own.repo or "") for each in folders):
        return action
    return own._replace(action=action.action, title=action.title or own.title)
