// The list of projects, each with its activity over time.

import { toProject } from "./addresses.js";
import { ask } from "./api.js";
import { el, withCode } from "./dom.js";
import { facts, hueOf } from "./rows.js";
import { state } from "./states.js";
import { counted, dateOf, shortDay } from "./wording.js";

const BARS = 30;

export async function projects() {
  const found = await ask("projects");
  if (!found.length) {
    const advice =
      "Each folder in which an agent works is a project. Run `jadis setup VAULT` to archive their sessions.";
    return { node: state("folder", "No project yet", advice) };
  }
  const span = spanOf(found.flatMap((each) => Object.keys(each.days)));
  const card = ({ name, sessions, latest, days }) =>
    el(
      "a.card",
      { href: toProject(name), "--hue": hueOf(name), "data-step": true },
      el("h2.project", name),
      el("p.said", withCode(latest)),
      bars(days, span),
      facts(counted(sessions, "session"), sessions > 0 && shortDay(spanOf(Object.keys(days))[1])),
    );
  const about = [counted(found.length, "project"), span[0] && `${shortDay(span[0])} to ${shortDay(span[1])}`];
  const heading = el("header.heading", el("div", el("h1", "Projects"), el("p", about.filter(Boolean).join(", "))));
  return { node: el("div.wide-view", heading, el("div.projects", found.map(card))), title: "Projects" };
}

export function spanOf(days) {
  const sorted = days.toSorted();
  return [sorted[0], sorted.at(-1)];
}

/** Draw the sessions of each day, in equal slices of a span of days. */
export function bars(days, [first, last]) {
  const sums = Array(BARS).fill(0);
  for (const [day, number] of Object.entries(days)) {
    const share = (dateOf(last) - dateOf(day)) / (dateOf(last) - dateOf(first) || 1);
    sums[Math.round((1 - share) * (BARS - 1))] += number;
  }
  const most = Math.max(...sums, 3);
  return el(
    "div.bars",
    { "aria-hidden": "true" },
    sums.map((sum) => el(sum ? "b" : "i", { "--share": Math.sqrt(sum / most) })),
  );
}
