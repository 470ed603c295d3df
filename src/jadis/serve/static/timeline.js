// The timeline: a calendar, and the sessions and notes of the month or the day that is chosen in it.

import { toTimeline } from "./addresses.js";
import { ask } from "./api.js";
import { calendar } from "./calendar.js";
import { el } from "./dom.js";
import { menu, menus } from "./filters.js";
import { noteRow, sessionRow } from "./rows.js";
import { emptyMemory, state } from "./states.js";
import { agentName, counted, longDay, monthName, shortDay } from "./wording.js";

export async function timeline({ period, project, agent }) {
  const [choices, found] = await Promise.all([ask("choices"), ask("timeline", { period, project, agent })]);
  if (!choices.kind.length) return { node: emptyMemory() };

  const addressOf = (period) => toTimeline({ period, project, agent });
  const title = periodName(found);
  const days = [...new Set([...found.sessions.map((each) => each.day), ...found.notes.map((each) => each.date)])];
  const number = new Set(found.sessions.filter((each) => !each.is_minor).map((each) => each.file)).size;
  const filters = menus(
    (values) => toTimeline({ period, ...values }),
    menu("project", "Any project", choices.project, { project }),
    menu("agent", "Any agent", choices.agent, { agent }, agentName),
  );
  const counts = [counted(number, "session"), found.notes.length > 0 && counted(found.notes.length, "note")];
  const node = el(
    "div.timeline",
    el("header.heading", el("div", el("h1", title), el("p", counts.filter(Boolean).join(" and "))), filters),
    calendar(found, addressOf),
    el(
      "div.days",
      days.length
        ? days
            .sort()
            .reverse()
            .map((each) => day(each, found))
        : nothing(found, addressOf),
    ),
  );
  return { node, title };
}

function periodName({ first, last }) {
  if (first === last) return shortDay(first);
  const isMonth = first === `${last.slice(0, 8)}01` && last.slice(8) >= "28";
  return isMonth ? monthName(first) : `${shortDay(first)} to ${shortDay(last)}`;
}

function day(date, found) {
  const sessions = found.sessions.filter((each) => each.day === date).sort((a, b) => b.time.localeCompare(a.time));
  const rows = (isMinor) =>
    sessions.filter((each) => each.is_minor === isMinor).map((each) => sessionRow(each, each.time));
  const minor = rows(true);
  return el(
    "section",
    el("h2.label", longDay(date)),
    el("ol.rows", found.notes.filter((each) => each.date === date).map(noteRow), rows(false)),
    minor.length > 0 &&
      el("details.minor", el("summary", counted(minor.length, "scripted or empty session")), el("ol.rows", minor)),
  );
}

function nothing({ nearest, notices }, addressOf) {
  const link = nearest && el("a.button", { href: addressOf(nearest) }, `Go to ${shortDay(nearest)}`);
  return state(
    "calendar",
    "Nothing in this period",
    ["Choose a coloured day or month, or change the filters.", ...notices].join(" "),
    link,
  );
}
