// The graph. It is the page that `recall graph` writes, in a frame, and its nodes open the reader.

import { toGraph } from "./addresses.js";
import { ask } from "./api.js";
import { el, trusted } from "./dom.js";
import { capitalised, menu, menus } from "./filters.js";
import { emptyMemory } from "./states.js";

const PERIODS = ["last 7 days", "last 30 days", "last 3 months", "last 12 months", "last 10 years"];

export async function graph({ period, project }) {
  const [choices, { html }] = await Promise.all([ask("choices"), ask("graph", { period, project })]);
  if (!choices.kind.length) return { node: emptyMemory() };
  const frame = Object.assign(el("iframe", { title: "Graph" }), { srcdoc: trusted(html) });
  // The graph has its own menu of projects, so a project is only one more thing that this menu can say is drawn.
  const drawn = project ? `${period ?? "all"} of ${project}` : period;
  const filters = menus(toGraph, menu("period", "Latest", PERIODS, { period: drawn }, capitalised));
  return { node: el("div.graph", filters, frame), title: "Graph" };
}
