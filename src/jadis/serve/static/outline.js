// The list of a session's requests, which follows the reading.

import { el, withCode } from "./dom.js";

export function outline(requests, text, addressAt, goTo) {
  const links = new Map(
    requests.map(({ line, text }) => [line - 2, el("a", { href: addressAt(line - 2) }, withCode(text || "…"))]),
  );
  const list = el(
    "ol",
    [...links.values()].map((link) => el("li", link)),
  );
  const isBeside = matchMedia("(min-width: 1000px)").matches;
  const node = el(
    "details.outline",
    { open: isBeside },
    el("summary.label", "Requests", el("small", String(links.size))),
    el("nav", { "aria-label": "Requests" }, list),
  );

  list.onclick = (event) => {
    const [line] = [...links].find(([, link]) => link.contains(event.target)) ?? [];
    if (!line || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(line);
  };

  let current;
  function follow() {
    const turns = [...text.querySelectorAll("[data-role=person]")];
    const read = turns.findLast((turn) => turn.getBoundingClientRect().top < innerHeight / 3) ?? turns[0];
    const link = links.get(Number(read?.dataset.line));
    if (!link || link === current) return;
    if (current) current.ariaCurrent = null;
    (current = link).ariaCurrent = "location";
    if (!list.matches(":hover")) list.parentNode.scrollTop = link.offsetTop - list.parentNode.clientHeight / 2;
  }

  // It listens only while it is in the page, so that a view that was left can be freed.
  new ResizeObserver(() => {
    if (!node.isConnected) return removeEventListener("scroll", follow);
    addEventListener("scroll", follow, { passive: true });
    follow();
  }).observe(node);
  return node;
}
