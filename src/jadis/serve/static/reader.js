// The reader of a session or a note.

import { replaceAddress, toObsidian, toReader, toSearch } from "./addresses.js";
import { ask } from "./api.js";
import { copy } from "./copy.js";
import { el, icon, rendered, withCode } from "./dom.js";
import { outline } from "./outline.js";
import { pages } from "./pages.js";
import { actionChips, facts, projectLink } from "./rows.js";
import { agentName, clock, counted, isResumable, shortDay } from "./wording.js";

const SHOWN_ELSEWHERE = new Set(["title", ""]);

export async function reader({ line, q }, ref) {
  const note = await ask("note", { ref, line, q });
  const text = pages(note, q);
  const goTo = (line) => {
    replaceAddress(toReader(note.file, line, q));
    return text.goTo(line);
  };
  const requests = note.session?.requests ?? [];
  const head = note.session ? sessionHead(note, note.session) : noteHead(note);
  const node = el(
    "div.reader",
    head,
    runningTitle(note.title, head, () => goTo(1).then(() => scrollTo(0, 0))),
    requests.length > 1 && outline(requests, text.node, (line) => toReader(note.file, line, q), goTo),
    text.node,
  );
  // A note often opens with its own title.
  const opening = text.node.querySelector(".prose > :first-child");
  if (!note.session && opening?.matches("h1") && opening.textContent === note.title) opening.remove();
  return { node, title: note.title, onShown: () => note.line > 1 && text.goTo(note.line) };
}

/** It names what is being read while the head is out of sight, and leads back there. */
function runningTitle(title, head, onclick) {
  const node = el("button.running", { onclick, hidden: true, title: "Back to the top" }, title);
  new IntersectionObserver((changes) => (node.hidden = changes.at(-1).isIntersecting)).observe(head);
  return node;
}

const obsidianButton = (note) => el("a.button", { href: toObsidian(note.path) }, icon("out"), "Open in Obsidian");

function sessionHead(note, session) {
  const others = session.notes.filter((file) => file !== note.file);
  const chips = actionChips(session.actions);
  const resume = () => copy(`jadis resume ${session.short_id}`);
  const fact = (name, ...value) => [el("dt", name), el("dd", value)];
  const files = el(
    "ul.files",
    session.changed.map((path) => el("li", el("code", path))),
  );
  return el(
    "header",
    facts(projectLink(session.project), agentName(session.agent), note.properties.branch?.[0]),
    el("h1", withCode(note.title)),
    facts(
      `${shortDay(session.started)}, ${clock(session.started)}`,
      counted(session.messages, "message"),
      session.commands > 0 && counted(session.commands, "command"),
    ),
    el(
      "p.buttons",
      isResumable(session.agent) && el("button.button.main", { onclick: resume }, icon("copy"), "Copy resume command"),
      obsidianButton(note),
      el("a.button", { href: toSearch({ session: session.short_id }) }, icon("search"), "Search in it"),
    ),
    el(
      "dl.summary.card",
      session.outcome && fact("Outcome", rendered("p", session.outcome)),
      chips && fact("Actions", chips),
      session.changed.length > 0 &&
        fact(
          "Changed",
          session.changed.length > 3
            ? el("details", el("summary", counted(session.changed.length, "file")), files)
            : files,
        ),
      others.length > 0 &&
        fact(
          "Also in",
          others.map((file) => el("p", el("a", { href: toReader(file) }, file))),
        ),
    ),
  );
}

function noteHead(note) {
  const properties = Object.entries(note.properties).filter(
    ([name, values]) => values.length && !SHOWN_ELSEWHERE.has(name),
  );
  const tag = (name) => el("a.chip", { href: toSearch({ tag: name }) }, `#${name.replace(/^#/, "")}`);
  return el(
    "header",
    facts(note.file.replace("jadis://", "")),
    el("h1", withCode(note.title)),
    el("p.buttons", obsidianButton(note)),
    el(
      "dl.summary.card",
      properties.map(([name, values]) => [
        el("dt", name),
        el("dd", name === "tags" ? el("p.chips", values.map(tag)) : values.join(", ")),
      ]),
    ),
  );
}
