// Where everything stands. Files fill round folders, a project's folders form an island, and sessions settle
// between the folders that they touched. Nothing is random: one history always gives one picture.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const LARGEST_FOLDER = 30;
/** The space kept around a session. A small graph has room for its titles. */
const AIR = clamp(215 / Math.sqrt(sessions.length + 1), 7, 33);

const folders = [];
const islands = [];

const spiral = (at, step, turn = 0) => ({
  x: step * Math.sqrt(at) * Math.cos(at * GOLDEN_ANGLE + turn),
  y: step * Math.sqrt(at) * Math.sin(at * GOLDEN_ANGLE + turn),
});
const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

function layOut(aspect) {
  if (!sessions.length) return;
  gather();
  for (const island of islands) arrangeIsland(island, islands.length < 3 ? aspect / islands.length : 1);
  makeRoomForNames();
  arrangeIslands(aspect);
  settleSessions();
  for (const folder of folders) seatFiles(folder);
}

function gather() {
  for (const [name, members] of Map.groupBy([...sessions, ...files], homeOf)) {
    const island = { type: "island", name, members, folders: [], ties: new Map() };
    const own = members.filter((node) => node.type === "file");
    for (const [kind, alike] of Map.groupBy(own, (file) => file.kind)) {
      island.folders.push(...split(alike).map((part) => newFolder(island, part, part === alike ? kind : null)));
    }
    folders.push(...island.folders);
    // Sessions that touched no file of their own project meet on a green.
    island.green = { island, radius: 0, crowd: 0, ties: new Map() };
    for (const node of members) node.island = island;
    islands.push(island);
  }
  for (const session of sessions) weighFolders(session);
}

/** Sessions that have no project, such as those of a chat, gather by agent, with the files that only they touched. */
function homeOf(node) {
  if (node.type === "session") return node.project || agentOf(node).title;
  const users = neighbours(node);
  return node.place || (users.some((session) => session.project) ? "" : homeOf(users[0]));
}

/** Too many files of one kind are parted by directory. Those nearly alone in theirs stay together. */
function split(alike) {
  if (alike.length <= LARGEST_FOLDER) return [alike];
  const parts = [...Map.groupBy(alike, directoryOf).values()];
  const strays = parts.filter((part) => part.length < 5).flat();
  return [...parts.filter((part) => part.length >= 5), strays].filter((part) => part.length);
}

function directoryOf(file) {
  return file.path.split("/").slice(0, -1).join("/");
}

function newFolder(island, members, name) {
  const step = 11 + AIR / 6;
  const seats = members.map((_, at) => spiral(members.length > 1 ? at + 0.5 : 0, step));
  const shared = new Set(members.map(directoryOf)).size === 1 && directoryOf(members[0]).split("/").at(-1);
  const label = name || shared || members[0].kind;
  const radius = step * Math.sqrt(members.length - 0.5) + 11;
  const folder = { type: "folder", island, members, seats, label, radius, crowd: 0, ties: new Map() };
  for (const file of members) file.folder = folder;
  return folder;
}

/** How much each folder draws a session, and so how much room those folders need and how near they belong. */
function weighFolders(session) {
  const { island } = session;
  const pulls = new Map();
  const add = (ties, key, weight) => ties.set(key, (ties.get(key) ?? 0) + weight);
  for (const { target, weight } of session.edges) if (target.folder) add(pulls, target.folder, weight);
  if (![...pulls.keys()].some((folder) => folder.island === island)) pulls.set(island.green, 1);
  const own = [...pulls].filter(([folder]) => folder.island === island);
  const total = sum(own, ([, weight]) => weight);
  session.pulls = own.map(([folder, weight]) => [folder, weight / total]);
  session.abroad = [...pulls.keys()].filter((folder) => folder.island !== island);
  session.room = session.radius + AIR;
  for (const [folder, share] of session.pulls) {
    folder.crowd += share * (session.room ** 2 + 200 * session.actions.length);
    for (const [other, weight] of session.pulls) if (other !== folder) add(folder.ties, other, share * weight);
  }
  for (const folder of session.abroad) {
    add(island.ties, folder.island, 1);
    add(folder.island.ties, island, 1);
  }
}

function arrangeIsland(island, aspect) {
  island.parts = [...island.folders, ...(island.green.crowd ? [island.green] : [])];
  for (const part of island.parts) part.room = Math.sqrt((part.radius + AIR) ** 2 + 1.05 * part.crowd);
  pack(island.parts, aspect);
  const reach = island.parts.reduce((most, part) => Math.max(most, Math.hypot(part.x, part.y) + part.room), 0);
  island.room = SHORE + reach - 0.8 * AIR;
}

/** Names keep their size on the screen, so the larger the whole is, the more room they need. */
function makeRoomForNames() {
  const pixel = Math.sqrt(sum(islands, (island) => island.room ** 2)) / 420;
  for (const island of islands)
    island.room = Math.max(island.room + 9 * pixel, 2.6 * pixel * Math.min(island.name.length + 2, 20));
}

/** Of several tries, keep the one that fills the window most evenly, with short crossings, and spread it to fit. */
function arrangeIslands(aspect) {
  const tries = Array.from({ length: islands.length > 30 ? 1 : islands.length > 10 ? 4 : 20 }, (_, turn) => {
    pack(islands, aspect, turn);
    const { left, right, top, bottom } = boundsOf(islands.map(({ x, y, room }) => ({ x, y, radius: room })));
    const [width, height] = [(right - left) / aspect, bottom - top];
    const crossings = islands.flatMap((island) => [...island.ties.keys()].map((other) => distance(island, other)));
    const slant = sum(islands, ({ x, y, mass }) => x * y * mass) / sum(islands, ({ mass }) => mass) / (right - left);
    const cost =
      Math.max(width, height) + 6 * Math.abs(slant) + (0.4 * sum(crossings, Number)) / (crossings.length || 1);
    return { cost, ratio: height / width, spots: islands.map(({ x, y }) => ({ x, y })) };
  });
  const { ratio, spots } = tries.reduce((a, b) => (b.cost < a.cost ? b : a));
  const [wider, taller] = [ratio, 1 / ratio].map((factor) => clamp(factor, 1, 1.35));
  islands.forEach((island, at) => {
    Object.assign(island, { x: spots[at].x * wider, y: spots[at].y * taller });
    for (const part of island.parts)
      Object.assign(part, { x: part.x * wider + island.x, y: part.y * taller + island.y });
  });
}

/** Gather discs around the origin in a shape of this aspect, with those that are tied side by side. */
function pack(discs, aspect, turn = 0) {
  const area = sum(discs, (disc) => disc.room ** 2);
  const step = 1.5 * Math.sqrt(area / discs.length);
  const stretch = Math.sqrt(aspect);
  [...discs]
    .sort((a, b) => b.room - a.room)
    .forEach((disc, at) => {
      const { x, y } = spiral(at, step, turn * (1 + at / 3));
      Object.assign(disc, { x: x * stretch * aspect ** 0.3, y: y / stretch, mass: disc.room ** 2 });
    });
  relax(discs, 160, (disc, heat) => {
    disc.x -= (disc.x * 0.05 * heat) / aspect ** 1.5;
    disc.y -= disc.y * 0.05 * heat * aspect ** 0.5;
    const total = sum([...disc.ties.values()], (weight) => weight);
    for (const [other, weight] of disc.ties)
      approach(disc, other, disc.room + other.room, (0.06 * heat * weight) / total);
  });
  const [x, y] = ["x", "y"].map((axis) => sum(discs, (disc) => disc[axis] * disc.mass) / area);
  for (const disc of discs) Object.assign(disc, { x: disc.x - x, y: disc.y - y });
}

function settleSessions() {
  sessions.forEach((session, at) => {
    const home = {
      x: sum(session.pulls, ([folder, share]) => folder.x * share),
      y: sum(session.pulls, ([folder, share]) => folder.y * share),
    };
    const [main] = session.pulls.reduce((a, b) => (b[1] > a[1] ? b : a));
    const spread = main.room * (0.5 + ((at * 0.37) % 0.5));
    session.x = (home.x + main.x) / 2 + spread * Math.cos(at * GOLDEN_ANGLE);
    session.y = (home.y + main.y) / 2 + spread * Math.sin(at * GOLDEN_ANGLE);
    session.mass = session.room ** 2;
    session.room -= AIR * ((at * 0.618) % 0.45); // uneven gaps, or a crowd sets like a crystal
  });
  actions.forEach((action, at) => {
    const { x, y, island, radius } = action.edges[0].session;
    const angle = Math.atan2(y - island.y, x - island.x) + Math.sin(at) / 2;
    Object.assign(action, { x: x + 2 * radius * Math.cos(angle), y: y + 2 * radius * Math.sin(angle) });
    Object.assign(action, { room: 7 + AIR / 4, mass: 150, island });
  });
  const walls = folders.map(({ x, y, radius }) => ({ x, y, room: radius + 8, mass: 1e12 }));
  relax([...sessions, ...actions, ...walls], sessions.length > 2000 ? 40 : 110, (node, heat) => {
    if (node.type === "action") approach(node, node.edges[0].session, 0, 0.25 * heat);
    if (node.type !== "session") return;
    for (const [folder, share] of node.pulls) approach(node, folder, folder.radius + node.room, 0.05 * heat * share);
    for (const folder of node.abroad)
      approach(node, folder, distance(node, folder) - 25, (0.1 * heat) / node.abroad.length);
  });
}

/** Each file takes the free seat nearest to its sessions, so that few edges cross. */
function seatFiles(folder) {
  const free = folder.seats.map((seat) => ({ x: folder.x + seat.x, y: folder.y + seat.y }));
  for (const file of [...folder.members].sort((a, b) => b.edges.length - a.edges.length)) {
    const [x, y] = ["x", "y"].map((axis) => sum(file.edges, (edge) => edge.session[axis]) / file.edges.length);
    const gaps = free.map((seat) => distance(seat, { x, y }));
    const nearest = gaps.reduce((best, gap, at) => (gap < gaps[best] ? at : best), 0);
    Object.assign(file, free.splice(nearest, 1)[0]);
  }
}

function approach(body, goal, rest, strength) {
  const gap = distance(body, goal);
  if (gap <= Math.max(rest, 0)) return;
  const share = (strength * (gap - rest)) / gap;
  body.x += (goal.x - body.x) * share;
  body.y += (goal.y - body.y) * share;
}

/** Pull, ever more gently, and push apart whatever overlaps. */
function relax(bodies, rounds, pull) {
  const discs = bodies.map((body) => ({ body, x: 0.5, y: 0.5, room: body.room, mass: body.mass }));
  for (let round = 0; round < rounds; round++) {
    const heat = Math.max(0, 1 - round / (0.9 * rounds));
    for (const disc of discs) {
      pull(disc.body, heat);
      disc.x = disc.body.x;
      disc.y = disc.body.y;
    }
    separate(discs);
    for (const { body, x, y } of discs) {
      body.x = x;
      body.y = y;
    }
  }
}

/** In order of their left sides, a disc can only meet the next few. */
function separate(discs) {
  discs.sort((a, b) => a.x - a.room - (b.x - b.room));
  for (let at = 0; at < discs.length; at++) {
    const a = discs[at];
    for (let next = at + 1; next < discs.length && discs[next].x - discs[next].room < a.x + a.room; next++) {
      const b = discs[next];
      const dx = b.x - a.x || 0.01;
      const dy = b.y - a.y;
      const reach = a.room + b.room;
      if (dx * dx + dy * dy >= reach * reach) continue;
      const push = (reach / Math.sqrt(dx * dx + dy * dy) - 1) / (a.mass + b.mass);
      a.x -= dx * push * b.mass;
      a.y -= dy * push * b.mass;
      b.x += dx * push * a.mass;
      b.y += dy * push * a.mass;
    }
  }
}
