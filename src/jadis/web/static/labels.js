// Labels keep one size at every zoom. The most telling ones are placed first, and none covers another.

const FAMILY = getComputedStyle(document.documentElement).fontFamily;
const STYLES = {
  island: { font: `600 15px ${FAMILY}`, height: 19 },
  islet: { font: `600 11px ${FAMILY}`, height: 13 },
  folder: { font: `600 9.5px ${FAMILY}`, height: 12, spacing: "0.8px" },
  centre: { font: `600 13.5px ${FAMILY}`, height: 17 },
  session: { font: `500 11.5px ${FAMILY}`, height: 14 },
  file: { font: `11px ${FAMILY}`, height: 13 },
  action: { font: `500 10.5px ${FAMILY}`, height: 13 },
};
const CELL = 4;
/** What may take a cell of the screen, from what a label most readily covers to what it never does. */
const [ISLAND, FOLDER, NODE, LABEL] = [1, 2, 3, 4];
const NAMES_SHARE = 0.075; // of the screen, which the islands' names may cover
const sprites = new Map();
let labels = [];

/** A title on one or two short lines, which fit between nodes better than a long one. */
function wrapped(text, size) {
  const letters = [...text];
  if (letters.length <= size) return [text];
  const middle = Math.min(size, Math.ceil(letters.length / 2) + 3);
  const space = letters.lastIndexOf(" ", middle);
  if (space < 4) return [letters.slice(0, size + 6).join("") + (letters.length > size + 6 ? "…" : "")];
  const rest = letters.slice(space + 1);
  const second = rest.slice(0, size + 3).join("");
  return [letters.slice(0, space).join(""), second.trimEnd() + (rest.length > size + 3 ? "…" : "")];
}

/** Outlined text is slow to draw, so each label is drawn once, on a canvas of its own. A count may follow it. */
function spriteOf(text, styleName, colour, count = "") {
  const key = `${styleName} ${colour} ${count} ${text}`;
  if (sprites.has(key)) return sprites.get(key);
  if (sprites.size > 4000) sprites.clear();
  const { font, height, spacing = "0px" } = STYLES[styleName];
  const lines = wrapped(text, styleName === "centre" ? 34 : 22);
  const setFont = (pen) =>
    Object.assign(pen, { font, letterSpacing: spacing, textAlign: "center", textBaseline: "middle" });
  const widthOf = (line) => Math.ceil(setFont(stage).measureText(line).width);
  const [textWidth, countWidth] = [Math.max(...lines.map(widthOf)) + 6, count ? widthOf(count) + 6 : 0];
  const sprite = { text, count, width: textWidth + countWidth, height: lines.length * height + 2, image: null };
  sprite.draw = () => {
    const pen = setFont(sized(element("canvas"), sprite.width, sprite.height));
    Object.assign(pen, { strokeStyle: css(palette.page, 0.85), lineWidth: 3.5, lineJoin: "round" });
    for (const paint of ["strokeText", "fillText"]) {
      pen.fillStyle = css(colour);
      lines.forEach((line, at) => pen[paint](line, textWidth / 2, 1.5 + (at + 0.5) * height));
      pen.fillStyle = css(palette.accent);
      pen[paint](count, textWidth + countWidth / 2, 0.5 + sprite.height / 2);
    }
    return pen.canvas;
  };
  sprites.set(key, sprite);
  return sprite;
}

/** Which cells of the screen are taken. */
function occupancy(box) {
  const columns = Math.ceil(innerWidth / CELL) + 1;
  const cells = new Uint8Array(columns * (Math.ceil(innerHeight / CELL) + 1));
  const rowsOf = function* (x, y, width, height) {
    const [left, right] = [x, x + width].map((side) => clamp(Math.round(side / CELL), 0, columns));
    const [top, bottom] = [Math.max(y, 0), Math.min(y + height, innerHeight)].map((side) => Math.round(side / CELL));
    for (let row = top; row < bottom; row++) yield cells.subarray(row * columns + left, row * columns + right);
  };
  return {
    take(level, ...rectangle) {
      for (const row of rowsOf(...rectangle)) row.fill(level);
    },
    isFree(level, x, y, width, height) {
      if (x < 2 || x + width > box.right - 2 || y < box.top - 12 || y + height > box.bottom + 12) return false;
      for (const row of rowsOf(x, y, width, height)) if (row.some((taken) => taken >= level)) return false;
      return true;
    },
  };
}

function importance(node) {
  if (node.type === "session") return node.radius * (0.5 + node.freshness);
  return node.type === "action" ? 9 : node.radius;
}

function placeLabels() {
  const box = clearing();
  const space = occupancy(box);
  const centre = state.hovered ?? state.selected;
  const inView = (node) => isDrawn(node) && isWithin(box, node) && (state.lit?.has(node) ?? true);
  const candidates = nodes.filter(inView).sort((a, b) => importance(b) - importance(a));
  const visibleIslands = islandsIn(box);
  const visibleFolders = folders.filter((folder) => folder.members.some(inView));
  for (const { left, right, top, bottom } of visibleIslands) {
    const [width, height] = [right - left, bottom - top];
    space.take(ISLAND, left + 0.1 * width, top + 0.1 * height, 0.8 * width, 0.8 * height);
  }
  for (const folder of state.lit ? [] : visibleFolders) {
    const [{ x, y }, half] = [onScreen(folder), 0.75 * folder.radius * camera.scale];
    space.take(FOLDER, x - half, y - half, 2 * half, 2 * half);
  }
  for (const node of candidates) {
    const [{ x, y }, size] = [onScreen(node), sizeOnScreen(node)];
    space.take(NODE, x - size - 1, y - size - 1, 2 * size + 2, 2 * size + 2);
  }
  labels = [];

  /** Put a label at the first of these spots of the screen that is free. */
  const put = (owner, sprite, spots, avoiding, alpha = 1) => {
    const [{ width, height }, anchor] = [sprite, onScreen(owner)];
    const spot = spots.find(([x, y]) => space.isFree(avoiding, x, y, width, height));
    if (!spot) return false;
    space.take(LABEL, spot[0] - 3, spot[1] - 2, width + 6, height + 4);
    return labels.push({ owner, sprite, alpha, dx: spot[0] - anchor.x, dy: spot[1] - anchor.y });
  };
  const place = (owner, gap, sprite, { avoiding = NODE, insists = false, alpha } = {}) => {
    const spots = spotsAround(owner, gap, sprite);
    return put(owner, sprite, spots, avoiding, alpha) || (insists && put(owner, sprite, spots, LABEL, alpha));
  };

  /** The islands with the most sessions come first, and once one finds no room no smaller one is named. */
  const nameIslands = (alpha) => {
    let [room, least] = [NAMES_SHARE * box.width * box.height, 0];
    for (const { island, ...bounds } of visibleIslands.filter((each) => each.island.name)) {
      const { name, sessionCount } = island;
      if (sessionCount < least) break;
      const isLarge = bounds.right - bounds.left > Math.max(120, 11 * name.length) && sessionCount > 2;
      const count = sessionCount ? sessionCount.toLocaleString("en") : "";
      const sprite = spriteOf(name, isLarge ? "island" : "islet", palette.text, count);
      const { outside, inside } = spotsOnIsland(bounds, sprite, box);
      room -= sprite.width * sprite.height;
      const tryAt = (spots, avoiding) => put(island, sprite, spots, avoiding, alpha);
      const isPut = () => tryAt(outside, ISLAND) || tryAt([...outside, ...inside], FOLDER) || tryAt(inside, LABEL);
      if (room < 0 || !isPut()) least = sessionCount;
    }
  };
  const nameFolders = (alpha) => {
    for (const folder of visibleFolders) {
      const size = folder.radius * camera.scale;
      if (size < 19) continue;
      const sprite = spriteOf(folder.label.toUpperCase(), "folder", folder.members[0].colour);
      place(folder, size - 2, sprite, { insists: size > 30, alpha });
    }
  };
  const nameNodes = () => {
    for (const node of candidates.slice(0, 400)) {
      const [size, isSession] = [sizeOnScreen(node), node.type === "session"];
      if (node === centre || (!state.lit && size < (isSession ? 6 : 5))) continue;
      const colour = isSession
        ? mix(palette.dim, palette.text, state.lit ? 1 : 0.7 * node.freshness)
        : mix(node.colour, palette.text, 0.35);
      const insists = state.lit ? candidates.length < 40 : camera.scale > 1 && size > 19;
      const avoiding = isSession && size * node.freshness < 9 ? FOLDER : NODE; // The brightest may cover a folder.
      place(node, size, spriteOf(node.label, node.type, colour), { avoiding, insists });
    }
  };

  if (centre)
    place(centre, sizeOnScreen(centre) + 5, spriteOf(centre.label, "centre", palette.text), { insists: true });
  if (state.lit) nameNodes();
  nameIslands(state.lit ? 0.5 : 1);
  nameFolders(state.lit ? 0.5 : 1);
  if (!state.lit) nameNodes();
}

/** Where a label's corner may go, around a node or a folder. A folder's name is best over it. */
function spotsAround(owner, gap, { width, height }) {
  const { x, y } = onScreen(owner);
  const under = [x - width / 2, y + gap + 2];
  const over = [x - width / 2, y - gap - 2 - height];
  const beside = [x + gap + 3, x - gap - 3 - width].map((left) => [left, y - height / 2]);
  const corners = [y + 0.7 * gap, y - 0.7 * gap - height].flatMap((top) => [
    [x + 0.7 * gap, top],
    [x - 0.7 * gap - width, top],
  ]);
  return owner.type === "folder" ? [over, under, ...beside] : [under, ...beside, over, ...corners];
}

/** An island's name is best over or under it. Failing that it lies across the island itself. */
function spotsOnIsland({ left, right, top, bottom }, { width, height }, box) {
  const middle = (left + right - width) / 2;
  const slack = Math.abs(right - left - width) / 2;
  const lefts = [0, -0.5, 0.5, -1, 1].map((by) => clamp(middle + by * slack, 3, box.right - width - 3));
  const steps = Array.from({ length: 7 }, (_, at) => top - height / 2 + (at * (bottom - top)) / 6);
  const rows = (tops, some) => tops.flatMap((y) => some.map((x) => [x, y]));
  return {
    outside: rows([top - height - 1, bottom + 1], lefts.slice(0, 3)),
    inside: rows(steps, lefts),
  };
}

/** The islands that show a node in this box, with the part of the screen that each takes, the largest first. */
function islandsIn(box) {
  return islands
    .filter((island) => island.members.some((node) => node.shown && isWithin(box, node)))
    .sort((a, b) => b.sessionCount - a.sessionCount || b.members.length - a.members.length)
    .map((island) => {
      const points = [...island.coast, ...island.members.filter((node) => node.shown)];
      const visible = points.filter((point) => isWithin(box, point));
      return { island, ...boundsOf(visible.map(onScreen)) };
    });
}

function labelAt(point) {
  return labels.find(({ owner, sprite, dx, dy }) => {
    const anchor = onScreen(owner);
    const [x, y] = [point.x - anchor.x - dx, point.y - anchor.y - dy];
    return x >= 0 && x <= sprite.width && y >= -2 && y <= sprite.height + 2;
  });
}

function paintLabels() {
  const sharp = (value) => Math.round(value * devicePixelRatio) / devicePixelRatio;
  for (const { owner, sprite, alpha, dx, dy } of labels) {
    const { x, y } = onScreen(owner);
    stage.globalAlpha = alpha;
    stage.drawImage((sprite.image ??= sprite.draw()), sharp(x + dx), sharp(y + dy), sprite.width, sprite.height);
  }
  stage.globalAlpha = 1;
}
