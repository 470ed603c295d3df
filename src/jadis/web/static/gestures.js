// Mouse, fingers and keys.

const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** A label under the pointer lights nothing, since that would lay the labels out again and move it away. */
function hover(point) {
  const thing = point && thingAt(point, 4);
  const node = thing && labelAt(point)?.owner !== thing ? thing : null;
  stage.canvas.classList.toggle("pointing", Boolean(thing));
  if (node === state.hovered) return;
  state.hovered = node;
  relight();
}

function wirePointers() {
  const { canvas } = stage;
  const pressed = new Map();
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pointOf(event));
  };
  canvas.onpointermove = (event) => {
    const [before, now] = [pressed.get(event.pointerId), pointOf(event)];
    if (!before) return hover(now);
    pressed.set(event.pointerId, now);
    travelled += distance(before, now);
    const other = [...pressed.values()].find((point) => point !== now);
    if (other) {
      const middle = { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 };
      moveTo(zoomed(distance(now, other) / (distance(before, other) || 1), middle));
    }
    panBy((now.x - before.x) / pressed.size, (now.y - before.y) / pressed.size);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
  canvas.onpointerleave = () => hover(null);
  canvas.onclick = (event) => {
    if (travelled >= 8) return;
    // The first half of a double click may have moved the node away.
    if (event.detail > 1 && state.panel) return state.selected && openReader(state.selected);
    const thing = thingAt(pointOf(event), event.pointerType === "touch" ? 16 : 4);
    if (thing?.members) showGroup(thing);
    else if (thing && thing === state.selected) openReader(thing);
    else select(thing);
  };
  const onWheel = (event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as a wheel with Ctrl, in small steps. Some wheels count lines, not pixels.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    moveTo(zoomed(Math.exp(-clamp(pixels, -250, 250) / 500), pointOf(event)));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** To the next session in time, or the one before. Either way the first step is to the latest. */
function stepSession(by) {
  const shown = sessions.filter((session) => session.shown && (state.matches?.includes(session) ?? true));
  const at = shown.indexOf(state.selected);
  if (shown.length) choose(shown.at(at < 0 ? -1 : (at + by) % shown.length));
}

function backOut() {
  if (state.panel) select(null);
  else clearSearch();
  stage.canvas.focus();
}

function wireKeys() {
  const zoomIn = () => flyTo(zoomed(1.5));
  const zoomOut = () => flyTo(zoomed(1 / 1.5));
  const anywhere = {
    "/": () => byId("search").select(),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fit,
    n: () => stepSession(1),
    p: () => stepSession(-1),
  };
  const arrows = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };
  document.onkeydown = (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape") backOut();
    else if (target.matches("select, input:not([type=range])")) return;
    else if (key.toLowerCase() in anywhere) anywhere[key.toLowerCase()]();
    else if (key === "Enter" && state.selected && target.matches("canvas, aside")) openReader(state.selected);
    else if (key in arrows && target.matches("body, canvas")) panBy(...arrows[key]);
    else return;
    event.preventDefault();
  };
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("fit").onclick = fit;
  byId("close").onclick = () => select(null);
}
