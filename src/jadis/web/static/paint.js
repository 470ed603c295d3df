// Two canvases. The backdrop holds what is slow to draw, glows and edges: while the camera moves it is only
// slid along, and it is drawn again at rest. The stage holds nodes and labels, and is drawn on every frame.

const OVERSCAN = 0.25;
const FEW_EDGES = 600; // up to here, drawing the backdrop is quick
const REST = 120; // milliseconds without a move
const FADE = { 0: 1, 0.3: 0.72, 0.55: 0.3, 0.8: 0.07, 1: 0 }; // a glow's strength, from its centre to its rim
const stage = byId("stage").getContext("2d");
const backdrop = byId("backdrop").getContext("2d");
const stale = { backdrop: true, labels: true };
let backdropCamera = { ...camera };
let labelScale = 0;
let frame = 0;
let resting = 0;

function sized(canvas, width, height, density = devicePixelRatio) {
  Object.assign(canvas, { width: Math.round(width * density), height: Math.round(height * density) });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  return pen;
}

function sizeCanvases() {
  const margin = 1 + 2 * OVERSCAN;
  sized(stage.canvas, innerWidth, innerHeight);
  sized(backdrop.canvas, innerWidth * margin, innerHeight * margin, Math.min(devicePixelRatio, 2));
  backdrop.translate(innerWidth * OVERSCAN, innerHeight * OVERSCAN);
  sprites.clear();
}

function redraw({ moving = false, everything = false } = {}) {
  stale.backdrop ||= everything;
  stale.labels ||= !moving || Math.abs(camera.scale / labelScale - 1) > 0.08;
  if (moving) {
    clearTimeout(resting);
    resting = setTimeout(() => redraw({ everything: true }), REST);
  }
  frame ||= requestAnimationFrame(paint);
}

function paint() {
  frame = 0;
  if (stale.backdrop || (edges.length < FEW_EDGES && hasSlidOff())) paintBackdrop();
  if (stale.labels) {
    placeLabels();
    labelScale = camera.scale;
  }
  stale.backdrop = stale.labels = false;
  const zoom = camera.scale / backdropCamera.scale;
  const x = camera.x - (backdropCamera.x + innerWidth * OVERSCAN) * zoom;
  const y = camera.y - (backdropCamera.y + innerHeight * OVERSCAN) * zoom;
  backdrop.canvas.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${zoom})`;
  paintStage();
}

function hasSlidOff() {
  const slid = (axis, size) => Math.abs(camera[axis] - backdropCamera[axis]) > OVERSCAN * size;
  return slid("x", innerWidth) || slid("y", innerHeight);
}

function paintBackdrop() {
  backdropCamera = { ...camera };
  backdrop.clearRect(-innerWidth, -innerHeight, 3 * innerWidth, 3 * innerHeight);
  for (const island of islands.filter((each) => each.coast.length)) paintIsland(island);
  for (const folder of folders.filter((each) => each.members.some((file) => file.shown))) {
    const [size, { colour }] = [folder.radius * camera.scale, folder.members[0]];
    glow(folder, 2.1 * size, colour, 0.16);
    circle(backdrop, onScreen(folder), size);
    backdrop.fillStyle = css(colour, 0.06);
    backdrop.strokeStyle = css(colour, 0.28);
    backdrop.lineWidth = 1;
    backdrop.fill();
    backdrop.stroke();
  }
  const shown = edges.filter((edge) => edge.session.shown && edge.target.shown && !edge.target.common);
  const strength = clamp(22 / Math.sqrt(shown.length), 0.45, 0.85);
  for (const edge of shown) {
    const abroad = edge.target.island === edge.session.island ? 1 : 0.4;
    const alpha = strength * abroad * edge.weight ** 0.8 * (0.5 + 0.5 * edge.session.freshness);
    paintEdge(backdrop, edge, alpha, shown.length < FEW_EDGES);
  }
  for (const session of sessions) {
    if (session.shown && session.freshness > 0.2)
      glow(session, 3.2 * sizeOnScreen(session), [150, 90, 255], 0.75 * strength * session.freshness);
  }
}

function paintIsland({ coast }) {
  backdrop.beginPath();
  for (const { x, y } of coast.map(onScreen)) backdrop.lineTo(x, y);
  backdrop.closePath();
  Object.assign(backdrop, { fillStyle: css(palette.session, 0.055), strokeStyle: css(palette.session, 0.13) });
  backdrop.lineWidth = 1;
  backdrop.fill();
  backdrop.stroke();
}

function circle(pen, { x, y }, size) {
  pen.beginPath();
  pen.arc(x, y, size, 0, 2 * Math.PI);
}

function glow(point, size, colour, alpha) {
  const { x, y } = onScreen(point);
  const light = backdrop.createRadialGradient(x, y, 0, x, y, size);
  for (const [at, share] of Object.entries(FADE)) light.addColorStop(at, css(colour, alpha * share * palette.glow));
  backdrop.fillStyle = light;
  backdrop.fillRect(x - size, y - size, 2 * size, 2 * size);
}

/** A session's edges to one folder leave it together, and fan out as they arrive. */
function paintEdge(pen, { session, target, verb }, alpha, isRich) {
  const [from, to, aim] = [session, target, target.folder ?? target].map(onScreen);
  const [dx, dy] = [aim.x - from.x, aim.y - from.y];
  const bend = target.folder ? 0.16 : 0;
  pen.strokeStyle = css(target.colour, alpha);
  if (isRich) {
    const blend = pen.createLinearGradient(from.x, from.y, to.x, to.y);
    blend.addColorStop(0, css(palette.session, alpha));
    blend.addColorStop(0.75, css(target.colour, alpha));
    pen.strokeStyle = blend;
  }
  // A line of one pixel or less is far quicker to draw.
  pen.lineWidth = verb === "read" ? 0.8 : isRich ? clamp(1.6 * camera.scale, 1, 2) : 1;
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.quadraticCurveTo(from.x + 0.55 * dx - bend * dy, from.y + 0.55 * dy + bend * dx, to.x, to.y);
  pen.stroke();
}

function paintStage() {
  stage.clearRect(0, 0, innerWidth, innerHeight);
  const centre = state.hovered ?? state.selected;
  if (state.lit) {
    stage.globalAlpha = 0.2;
    for (const node of nodes) if (!state.lit.has(node)) paintNode(node);
    stage.globalAlpha = 1;
  }
  for (const edge of centre?.edges ?? []) {
    if (isDrawn(edge.session) && isDrawn(edge.target))
      paintEdge(stage, edge, edge.verb === "read" ? 0.55 : 0.95, centre.edges.length < 100);
  }
  for (const node of state.lit ?? nodes) paintNode(node);
  for (const node of new Set([state.selected, state.hovered])) {
    if (!node) continue;
    circle(stage, onScreen(node), sizeOnScreen(node) + 4);
    Object.assign(stage, { strokeStyle: css(palette.text, 0.9), lineWidth: 1.5 }).stroke();
  }
  paintLabels();
}

function paintNode(node) {
  const [{ x, y }, size] = [onScreen(node), sizeOnScreen(node)];
  if (!isDrawn(node) || x < -size || y < -size || x > innerWidth + size || y > innerHeight + size) return;
  stage.fillStyle = node.fill;
  if (node.type === "action") {
    stage.beginPath();
    stage.lineTo(x, y - size);
    stage.lineTo(x + 0.85 * size, y);
    stage.lineTo(x, y + size);
    stage.lineTo(x - 0.85 * size, y);
  } else {
    circle(stage, { x, y }, size);
  }
  if (node.common) return Object.assign(stage, { strokeStyle: node.fill, lineWidth: 1.3 }).stroke();
  if (node.type === "session" && size > 5) {
    const shine = stage.createLinearGradient(x - 0.5 * size, y - size, x + 0.5 * size, y + size);
    shine.addColorStop(0, css(mix(node.colour, [240, 200, 255], 0.08 + 0.55 * node.freshness)));
    shine.addColorStop(1, css(mix(node.colour, [104, 44, 255], 0.6 * node.freshness)));
    stage.fillStyle = shine;
  }
  stage.fill();
}
