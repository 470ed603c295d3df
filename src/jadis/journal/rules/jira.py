"""Jira's command lines: jira-cli, go-jira and Atlassian's acli."""

from collections.abc import Iterator

from jadis.journal.actions import Action
from jadis.journal.rules.answers import answered
from jadis.journal.rules.base import Run, shell_rule
from jadis.journal.rules.printed import created

_LINK = r"(https?://\S+/browse/[A-Z][A-Z0-9_]*-\d+)"


@shell_rule("jira acli", "(?:issue |epic |jira workitem )?create")
def issue(run: Run) -> list[Action]:
    if any(command.has("--raw", "--json") for command in run.commands):
        title = run.commands[0].literal("-s", "--summary") if len(run.commands) == 1 else None
        return [each._replace(title=title or each.title) for each in answered("issue.created", run.output, run.script)]
    if announced := run.find(rf"(?:(?:Issue|Epic|Work item \S+) created:?|^OK \S+)\s+{_LINK}"):
        run = run._replace(output="\n".join(match[1] for match in announced))
    return created(run, "issue.created", "-s", "--summary")


@shell_rule("jira", "issue comment add")
def comment(run: Run) -> Iterator[Action]:
    for match in run.find(rf"Comment added to issue .{{0,200}}(?<!\s)\s++{_LINK}"):
        yield Action("comment.created", match[1])


@shell_rule("jira", "issue (?:move|transition)")
def close(run: Run) -> Iterator[Action]:
    for match in run.find(rf'Issue transitioned to state "(?i:done|closed|resolved)"\s+{_LINK}'):
        yield Action("issue.closed", match[1])
