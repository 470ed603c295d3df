// The keys that work in every view. A view gives `data-step` to whatever J and K should stop at.

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const box = document.querySelector("#words");
  const isTyping = target.matches("input, select");
  const usesArrows = box && target.matches("[data-step]");

  if (key === "/" && !isTyping) box ? box.select() : (location.hash = "#/");
  else if ((key === "j" && !isTyping) || (key === "ArrowDown" && usesArrows)) step(1);
  else if ((key === "k" && !isTyping) || (key === "ArrowUp" && usesArrows)) step(-1) || box?.focus();
  else return;
  event.preventDefault();
}

/** Focus the stop after whatever has the focus or, if that is out of sight, the first in sight. */
function step(direction) {
  const stops = [...document.querySelectorAll("[data-step]")].filter((stop) => stop.checkVisibility());
  const isPast = (node) => node.getBoundingClientRect().bottom < 60;
  const focused = document.activeElement;
  const isInSight = focused.matches("main *") && !isPast(focused) && focused.getBoundingClientRect().top < innerHeight;
  const lies = (side) => (stop) => focused.compareDocumentPosition(stop) & side;
  const [isBehind, isAhead] = isInSight
    ? [lies(Node.DOCUMENT_POSITION_PRECEDING), lies(Node.DOCUMENT_POSITION_FOLLOWING)]
    : [isPast, (stop) => !isPast(stop)];
  const next = direction > 0 ? stops.find(isAhead) : stops.findLast(isBehind);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.matches("a") ? "nearest" : "start" });
  return next;
}
