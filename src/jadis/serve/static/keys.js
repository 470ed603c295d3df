// The keys that work in every view. A view gives `data-step` to whatever J and K should stop at.

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const box = document.querySelector("#words");
  const isTyping = target.matches("input, select");
  const usesArrows = box && (target === box || target.matches("[data-step]"));

  if (key === "/" && !isTyping) box ? box.select() : (location.hash = "#/");
  else if ((key === "j" && !isTyping) || (key === "ArrowDown" && usesArrows)) step(1);
  else if ((key === "k" && !isTyping) || (key === "ArrowUp" && usesArrows)) step(-1) || box?.focus();
  else return;
  event.preventDefault();
}

/** Focus the stop after the focused one or, if that is out of sight, the first in sight. */
function step(direction) {
  const stops = [...document.querySelectorAll("[data-step]")].filter((stop) => stop.checkVisibility());
  const isPast = (stop) => stop.getBoundingClientRect().bottom < 60;
  const at = stops.indexOf(document.activeElement);
  const follows = at >= 0 && !isPast(stops[at]) && stops[at].getBoundingClientRect().top < innerHeight;
  const next = follows ? stops[at + direction] : direction > 0 ? stops.find((s) => !isPast(s)) : stops.findLast(isPast);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.matches("a") ? "nearest" : "start" });
  return next;
}
