// What is known of one project. Each fact links to the line that it comes from.

import { toGraph, toReader, toSearch, toTimeline } from "./addresses.js";
import { ask } from "./api.js";
import { copy } from "./copy.js";
import { el, icon, rendered, withCode } from "./dom.js";
import { listOf, panel, source } from "./panels.js";
import { spanOf } from "./projects.js";
import { actionName, facts, hueOf, isWebAddress, outsideLink, sessionRow } from "./rows.js";
import { rules } from "./rules.js";
import { agentName, counted, shortDay } from "./wording.js";

const OPEN_WORK = {
  cut_short: "Cut short",
  question: "Unanswered",
  todo: "To do",
  changed: "Changed",
  check: "Last check",
  task: "In your notes",
};

export async function project(wanted) {
  const found = await ask("project", { name: wanted });
  const { name } = found;
  const [first, last] = spanOf(Object.keys(found.days));
  const link = (href, picture, text) => el("a.button", { href }, icon(picture), text);
  const node = el(
    "div.wide-view",
    el(
      "header.heading",
      el(
        "div",
        el("h1.project", { "--hue": hueOf(name) }, name),
        facts(
          counted(found.sessions, "session"),
          first && [...new Set([first, last])].map(shortDay).join(" to "),
          found.agents.map(agentName).join(", "),
        ),
      ),
      el(
        "p.buttons",
        link(toSearch({ project: name }), "search", "Search"),
        link(toTimeline({ project: name }), "calendar", "Timeline"),
        link(toGraph({ project: name }), "graph", "Graph"),
      ),
    ),
    el(
      "div.panels",
      el(
        "div",
        rules(found.rules),
        panel("Open work", listOf(openWork(found.todo), "Nothing was left open.")),
        panel("Fixes", listOf(found.fixes.map(fix), "No error was seen to be fixed here yet.", 3)),
      ),
      el(
        "div",
        panel("Usual commands", listOf(found.commands.map(command), "No command was seen to work here yet.")),
        panel("Actions", listOf(found.actions.map(action), "No issue, pull request or release was recorded here yet.")),
        found.recent.length > 0 &&
          panel(
            "Latest sessions",
            el(
              "ol.rows.dated",
              found.recent.slice(0, 5).map((each) => sessionRow({ ...each, project: null }, shortDay(each.day))),
            ),
          ),
      ),
    ),
  );
  return { node, title: name };
}

/** The files that one session changed make one row. */
function openWork(items) {
  const rows = Map.groupBy(items, (item) => (item.kind === "changed" ? item.file : item));
  return [...rows.values()].map((same) => openItem({ ...same[0], text: same.map((item) => item.text).join(", ") }));
}

function openItem(item) {
  const isCode = item.kind === "changed" || item.kind === "check";
  const state =
    item.kind === "changed" ? (item.state ? `since commit ${item.state}` : "not seen committed") : item.state;
  return el(
    "li",
    el(
      "div",
      isCode ? el("code", item.text) : el("p", withCode(item.text)),
      facts(el("b", OPEN_WORK[item.kind]), state, item.branch, source(item)),
    ),
  );
}

function command(item) {
  const button = el(
    "button.quiet",
    { onclick: () => copy(item.command), "aria-label": `Copy ${item.command}` },
    icon("copy"),
  );
  return el("li", el("div", el("code", item.command), facts(counted(item.sessions, "session"), source(item))), button);
}

function fix(item) {
  const done = [...item.changed.map((path) => ["Changed", path]), ...item.ran.map((line) => ["Ran", line])];
  return el(
    "li",
    el(
      "div",
      el("samp", item.error),
      item.explanation && rendered("p.said", item.explanation),
      done.slice(0, 3).map(([verb, what]) => el("p.done", `${verb} `, el("code", what))),
      facts(item.state === "pasted" && "Pasted by you, and not checked by a rerun", source(item)),
    ),
  );
}

function action(item) {
  const text = withCode(item.title ?? item.pointer ?? "");
  const day = item.session_id ? el("a", { href: toReader(item.session_id) }, shortDay(item.date)) : shortDay(item.date);
  const isLinked = isWebAddress(item.pointer);
  const where = !isLinked && item.title && !item.id && item.pointer;
  return el(
    "li",
    el(
      "div",
      isLinked ? outsideLink("a", item.pointer, text) : el("p", text),
      facts(el("b", actionName(item)), where || item.repo, item.replaced_by && "replaced", day),
    ),
  );
}
