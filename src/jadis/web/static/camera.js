// What part of the graph is on the screen: a point is drawn at `point * scale + offset`.

const camera = { x: 0, y: 0, scale: 1 };
let widestScale = 0.1;
let flight = 0;
/** Whether the camera shows all, and so should follow the filters. A pan or a zoom ends that. */
let isFitted = true;

const onScreen = (point) => ({ x: point.x * camera.scale + camera.x, y: point.y * camera.scale + camera.y });

/** Close up, nodes grow less than the gaps between them, which leaves room for labels. */
function sizeOnScreen(node) {
  return Math.max(1.2, node.radius * (camera.scale > 1 ? camera.scale ** 0.55 : camera.scale));
}

/** The part of the window that no control covers. */
function clearing() {
  const box = { left: 0, right: innerWidth, top: document.querySelector("header").offsetHeight };
  box.bottom = innerHeight - document.querySelector("footer").offsetHeight;
  const panel = byId("panel");
  if (!panel.hidden && panel.offsetLeft > 0) box.right = panel.offsetLeft;
  else if (!panel.hidden) box.bottom = panel.offsetTop;
  return { ...box, width: Math.max(box.right, 100), height: Math.max(box.bottom - box.top, 100) };
}

function boundsOf(some) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y, radius = 0 } of some) {
    box.left = Math.min(box.left, x - radius);
    box.right = Math.max(box.right, x + radius);
    box.top = Math.min(box.top, y - radius);
    box.bottom = Math.max(box.bottom, y + radius);
  }
  return box;
}

/** The camera that shows all of these nodes. */
function framing(some, closest = 1.8) {
  if (!some.length) return { ...camera };
  const { left, right, top, bottom } = boundsOf(some.map((node) => node.folder ?? node));
  const box = clearing();
  const [width, height] = [right - left + 2 * SHORE, bottom - top + 2 * SHORE];
  const scale = Math.min((0.94 * box.width) / width, (box.height - 30) / height, closest);
  return {
    scale,
    x: box.width / 2 - ((left + right) / 2) * scale,
    y: box.top + box.height / 2 + 10 - ((top + bottom) / 2) * scale,
  };
}

function fit() {
  flyTo(framing(nodes.filter(isDrawn)), { fits: true });
}

function isWithin(box, point) {
  const { x, y } = onScreen(point);
  return x > box.left && x < box.right && y > box.top && y < box.bottom;
}

function moveTo(view, { fits = false } = {}) {
  isFitted = fits;
  cancelAnimationFrame(flight);
  Object.assign(camera, view);
  redraw({ moving: true });
}

function panBy(dx, dy) {
  moveTo({ x: camera.x + dx, y: camera.y + dy });
}

function zoomed(factor, around = { x: clearing().width / 2, y: clearing().top + clearing().height / 2 }) {
  const scale = clamp(camera.scale * factor, widestScale, 8);
  const change = scale / camera.scale;
  return { scale, x: around.x - (around.x - camera.x) * change, y: around.y - (around.y - camera.y) * change };
}

function flyTo(goal, options) {
  const [from, start] = [{ ...camera }, performance.now()];
  const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 380;
  const step = () => {
    const done = duration ? Math.min(1, (performance.now() - start) / duration) : 1;
    const between = (key) => from[key] + (goal[key] - from[key]) * (1 - (1 - done) ** 3);
    moveTo({ x: between("x"), y: between("y"), scale: between("scale") }, options);
    if (done < 1) flight = requestAnimationFrame(step);
  };
  step();
}

/** The nearest node within `slack` pixels of a point of the screen. */
function nodeAt(point, slack) {
  let found = null;
  for (const node of nodes) {
    const gap = distance(onScreen(node), point) - sizeOnScreen(node);
    if (isDrawn(node) && gap < slack) [found, slack] = [node, gap];
  }
  return found;
}

/** The node, folder or island at a point of the screen. A label hides the files under it, but no session. */
function thingAt(point, slack) {
  const under = nodeAt(point, 0);
  return under?.type === "session" ? under : (labelAt(point)?.owner ?? nodeAt(point, slack));
}
