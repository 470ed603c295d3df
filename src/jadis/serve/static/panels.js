// The boxes of a project's page.

import { toReader } from "./addresses.js";
import { el, withCode } from "./dom.js";
import { shortDay } from "./wording.js";

export const panel = (title, ...content) => el("section.panel.card", { "aria-label": title }, el("h2", title), content);

export const folded = (summary, items, open) =>
  items.length > 0 && el("details", { open }, el("summary", summary), el("ul", items));

export function listOf(items, whenEmpty, shown = 6) {
  if (!items.length) return el("p.none", withCode(whenEmpty));
  return [el("ul", items.slice(0, shown)), folded(`${items.length - shown} more`, items.slice(shown))];
}

/** Link a fact's date to the line that says it. */
export const source = ({ file, line, date }) =>
  el("a", { href: toReader(file, line) }, date ? shortDay(date) : "Undated");
