// Search results, each with its passages. A passage opens the reader at its own line.

import { toReader } from "./addresses.js";
import { el, rendered, withCode } from "./dom.js";
import { capitalised } from "./filters.js";
import { mark } from "./marks.js";
import { facts, isWebAddress, outsideLink, projectLink } from "./rows.js";
import { SPEAKERS, agentName, counted, shortDay } from "./wording.js";

const ROOM = 460; // The characters that a result shows at first, unless its best passage alone has more.

const wordsOf = (match) => match.textContent.toLowerCase().split(" ");

export function resultList({ results, marks, asked }) {
  return el(
    "ol.results",
    results.map((each) => result(each, marks, (line) => toReader(each.file, line, asked))),
  );
}

function result(found, marks, addressAt) {
  const passages = found.passages.map((quote) => passage(quote, marks, addressAt));
  const said = passages.length ? bestFirst(passages) : mark(el("p.said", withCode(found.snippet)), marks);
  const place =
    found.kind === "session" ? agentName(found.agent) : capitalised(found.kind === "other" ? found.collection : found.kind);
  return el(
    "li.result.card",
    mark(el("a.title", { href: addressAt(found.line), "data-step": true }, withCode(found.title)), marks),
    facts(projectLink(found.project), place, found.date && shortDay(found.date)),
    // An action's passage would only repeat its title and its link.
    isWebAddress(found.pointer)
      ? mark(el("p.chips", outsideLink("a.chip", found.pointer, found.pointer)), marks)
      : said,
    found.replaced_by && el("p.said", `Replaced on ${found.replaced_by}`),
  );
}

function passage(quote, marks, addressAt) {
  const text = mark(rendered("div.prose", quote.html), marks);
  const [best] = [...text.querySelectorAll("mark")].sort((a, b) => wordsOf(b).length - wordsOf(a).length);
  new ResizeObserver(() => showPart(text, best)).observe(text);
  const addressOf = (node) => addressAt(node?.closest("[data-line]")?.dataset.line ?? quote.line);
  const about = { href: addressOf(best), title: quote.heading };
  const speaker = el("a.speaker", about, SPEAKERS[quote.role] ?? `Line ${quote.line}`);
  const onclick = ({ target }) => {
    if (!target.closest("a[href]") && getSelection().isCollapsed) location.hash = addressOf(target);
  };
  return el("div.passage", { onclick, "data-role": quote.role }, speaker, text);
}

/** A passage that is too tall for its box shows the part that holds its best match. */
function showPart(text, best) {
  const depth = best ? best.getBoundingClientRect().top - text.getBoundingClientRect().top + text.scrollTop : 0;
  text.scrollTop = depth > 0.7 * text.clientHeight ? depth - 0.25 * text.clientHeight : 0;
  text.classList.toggle("cut-above", text.scrollTop > 0);
  text.classList.toggle("cut-below", text.scrollTop + text.clientHeight < text.scrollHeight - 4);
}

/** Keep the reading order, but hide all except the passages that hold the most of the words. */
function bestFirst(passages) {
  const worth = (node) => new Set([...node.querySelectorAll("mark")].flatMap(wordsOf)).size;
  let room = ROOM;
  const isLeftOut = (node, at) => (room -= node.textContent.length) < 0 && at > 0;
  const others = passages.toSorted((a, b) => worth(b) - worth(a)).filter(isLeftOut);
  for (const node of others) node.hidden = true;
  const onclick = ({ target }) => {
    for (const node of others) node.hidden = false;
    others[0].firstChild.focus();
    target.remove();
  };
  return [passages, others.length > 0 && el("button.quiet", { onclick }, counted(others.length, "more passage"))];
}
