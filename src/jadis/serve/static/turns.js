// One turn of a session: what was said, and between its paragraphs what was done.

import { el, rendered } from "./dom.js";
import { actionChip } from "./rows.js";
import { SPEAKERS, clock, counted, shortDay } from "./wording.js";

const ROUTINE = new Set(["ran", "failed", "read", "changed", "to do", "done", "dropped"]);
const LONGEST_UNFOLDED = 70; // characters
const OF_CODE = new Set(["ran", "failed", "read", "changed"]);

export function turn({ line, role, time, label, items }, startDay) {
  const when = time.startsWith(startDay) ? clock(time) : `${shortDay(time)}, ${clock(time)}`;
  const heading = [el("b", SPEAKERS[role]), label && el("span", label), el("time", when)];
  const about = {
    "data-line": line - 2,
    "data-role": role,
    "data-step": role === "person",
    tabindex: role === "person" && "-1",
  };
  // A subagent's report and a compaction's summary are long, and seldom what one came for.
  if (role === "subagent" || role === "summary") return el("details.turn", about, el("summary", heading), body(items));
  return el("section.turn", about, el("header", heading), body(items));
}

function body(items) {
  const runs = [];
  for (const item of items) {
    if (ROUTINE.has(item.verb) && ROUTINE.has(runs.at(-1)?.[0].verb)) runs.at(-1).push(item);
    else runs.push([item]);
  }
  return runs.map((run) => {
    const [{ html, verb, subject, detail }] = run;
    if (!verb) return rendered("div.prose", html);
    const isLong = run.length > 1 || (subject + detail).length > LONGEST_UNFOLDED;
    return ROUTINE.has(verb) && isLong ? fold(run) : event(run[0]);
  });
}

function event(item) {
  const about = { "data-line": item.line, "data-verb": item.verb };
  if (item.verb === "action") return el("p.event", about, actionChip(item), el("span", item.title ?? item.pointer));
  const isCode = OF_CODE.has(item.verb);
  const detail = item.verb !== "changed" && item.detail && el("samp", item.detail);
  return el("p.event", about, el("i", item.verb), el("span", el(isCode ? "code" : "span", item.subject), detail));
}

function fold(events) {
  const having = (...verbs) => events.filter((each) => verbs.includes(each.verb));
  const changed = [...new Set(having("changed").map((each) => each.subject.split("/").pop()))];
  const tally = (found, ...nouns) => found.length > 0 && counted(found.length, ...nouns);
  const parts = [
    changed.length > 0 && `changed ${changed.length > 2 ? counted(changed.length, "file") : changed.join(" and ")}`,
    tally(having("ran", "failed"), "command"),
    tally(having("read"), "file read", "files read"),
    tally(having("to do", "done", "dropped"), "to-do"),
  ];
  const failed = tally(having("failed"), "failed", "failed");
  const summary = el("summary", el("span", parts.filter(Boolean).join(", ")), failed && el("span.failed", failed));
  return el("details.fold", summary, el("div", events.map(event)));
}
