// A note's text, of which only some pages are loaded. The next one is fetched as its edge comes near.

import { ask } from "./api.js";
import { el, fill, rendered } from "./dom.js";
import { mark } from "./marks.js";
import { toast } from "./states.js";
import { turn } from "./turns.js";

export function pages(note, q) {
  const node = el("article");
  const fetchPage = (line) => ask("note/page", { ref: note.file, line, q });
  const watcher = new IntersectionObserver(
    (edges) => edges.forEach((each) => each.isIntersecting && each.target.load()),
    { rootMargin: "600px" },
  );
  let first, last; // The lines that are loaded.

  function partsOf(page) {
    const startDay = note.session?.started.slice(0, 10);
    return page.parts.map((part) =>
      mark(part.items ? turn(part, startDay) : rendered("div.prose", part.html), page.marks),
    );
  }

  function edge(page, side) {
    if (!page[side]) return [];
    const button = el("button.button.wide", { onclick: () => button.load() }, `Show ${side} lines`);
    button.load = async () => {
      if (button.disabled) return;
      button.disabled = true;
      const next = await fetchPage(page[side]).catch((error) => toast(error.message));
      button.disabled = false;
      if (!next || !node.contains(button)) return;
      // What is being read must not move when text arrives above it.
      const anchor = button.nextSibling ?? button.previousSibling;
      const top = anchor.getBoundingClientRect().top;
      watcher.unobserve(button);
      if (side === "earlier") button.replaceWith(...edge(next, side), ...partsOf(next));
      else button.replaceWith(...partsOf(next), ...edge(next, side));
      extendTo(next);
      scrollBy(0, anchor.getBoundingClientRect().top - top);
    };
    watcher.observe(button);
    return [button];
  }

  function extendTo(page) {
    first = Math.min(first, page.earlier ? page.parts[0].line : 0);
    last = Math.max(last, page.later ? page.later - 3 : Infinity); // A turn's heading is two lines above it.
  }

  function open(page) {
    watcher.disconnect();
    [first, last] = [Infinity, 0];
    fill(node, edge(page, "earlier"), partsOf(page), edge(page, "later"));
    extendTo(page);
  }

  async function goTo(line) {
    if (line < first || line > last) open(await fetchPage(line));
    const target = [...node.querySelectorAll("[data-line]")].findLast((each) => each.dataset.line <= line);
    if (!target) return;
    for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    node.querySelector(".target")?.classList.remove("target");
    target.classList.add("target");
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
    // In a long paste or block of code, the line itself is further down.
    const depth = (line - target.dataset.line) / target.textContent.split("\n").length;
    if (target.matches("p, pre") && target.offsetHeight > innerHeight / 2)
      scrollBy(0, Math.min(depth, 1) * target.offsetHeight);
  }

  open(note.page);
  return { node, goTo: (line) => goTo(line).catch((error) => toast(error.message)) };
}
