"""Search results."""

from jadis.search.results import Result, Results
from jadis.text import count
from jadis.views.page import Page, styled


def show_results(page: Page, results: Results[Result]) -> None:
    page.say(styled(count(len(results), "result") + "." if results else "No results.", "bold"), *results.notices)
    contexts_shown: set[str | None] = {None}
    for result in results:
        page.say()
        page.say(styled(f"{result.file}:{result.line}", "accent"), styled(f"{result.score:.0%}", "dim"), between="  ")
        if not result.pointer:  # a journal line says all this itself
            page.say(styled(title_of(result), "bold"), styled(facts_of(result), "dim"), between=" · ")
        if result.context not in contexts_shown:
            contexts_shown.add(result.context)
            page.say(styled(f"Context: {result.context}", "dim"))
        if result.explain:
            page.say(styled(f"Score: {flat(result.explain)}", "dim"))
        if text := result.body or result.snippet:
            page.say(text.rstrip("\n") if result.body else "  " + text)


def title_of(result: Result) -> str:
    return f"{result.title} › {result.heading}" if result.heading not in (None, result.title) else result.title


def facts_of(result: Result) -> str:
    return " · ".join(filter(None, (result.date, result.kind, result.project)))


def flat(value: object) -> str:
    """A field as text, where only the parts of a score need wording."""
    if isinstance(value, dict):
        return " + ".join(f"{part} {score:.2f}" for part, score in value.items())
    return "" if value is None else str(value)
