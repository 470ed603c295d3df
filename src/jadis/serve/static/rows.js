// The pieces that several views list: a project's name, a session, a note, an action.

import { toProject, toReader } from "./addresses.js";
import { el, icon, rendered, withCode } from "./dom.js";
import { agentName, counted } from "./wording.js";

const THINGS = { pr: "Pull request", payment_link: "Payment link", repo: "Repository" };

/** A project has the same colour everywhere. */
export const hueOf = (name) => [...name].reduce((hue, letter) => (hue * 37 + letter.codePointAt(0)) % 360, 0);

export function projectLink(name) {
  return name && el("a.project", { href: toProject(name), "--hue": hueOf(name) }, name);
}

/** A line of small facts, with dots between them. */
export function facts(...parts) {
  return el(
    "p.facts",
    parts.filter(Boolean).map((part) => el("span", part)),
  );
}

export function sessionRow(session, when) {
  return el(
    "li.row",
    el("time", when),
    el(
      "div",
      el("a.title", { href: toReader(session.file), "data-step": true }, withCode(session.title)),
      session.said && rendered("p.said", session.said),
      facts(projectLink(session.project), agentName(session.agent), session.messages > 0 && counted(session.messages, "message")),
      actionChips(session.actions),
    ),
  );
}

export function noteRow(note) {
  const title = el("a.title", { href: toReader(note.file), "data-step": true }, note.title);
  return el("li.row", el("time", icon("note")), el("div", title, note.opening && el("p.said", withCode(note.opening))));
}

export const isWebAddress = (pointer) => /^https?:\/\//i.test(pointer ?? "");

/** Say `pr.created` as "Pull request #12 created". */
export function actionName({ action, pointer }) {
  const [thing, ...done] = action.split(".");
  const number = /^(pr|issue)$/.test(thing) && pointer?.match(/[/#!](\d+)$/)?.[1];
  const name = Object.hasOwn(THINGS, thing) ? THINGS[thing] : thing.charAt(0).toUpperCase() + thing.slice(1);
  return [name, number && `#${number}`, ...done].filter(Boolean).join(" ");
}

export function outsideLink(selector, href, ...children) {
  return el(selector, { href, target: "_blank", rel: "noopener noreferrer" }, el("span", children), icon("out"));
}

export function actionChip(action) {
  const name = actionName(action);
  const chip = isWebAddress(action.pointer) ? outsideLink("a.chip", action.pointer, name) : el("span.chip", name);
  return Object.assign(chip, { title: action.title ?? action.pointer ?? "" });
}

/** Only what was remembered has an id, and it has its own place on the project's page. */
export function actionChips(actions) {
  const done = actions.filter((action) => !action.id);
  return done.length > 0 && el("p.chips", done.map(actionChip));
}
