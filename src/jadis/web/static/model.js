// The nodes and edges, and what is shown of them.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const DAY = 86_400_000;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const dayNumber = (day) => Date.parse(day) / DAY;
const dateFormat = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
const DATE = dateFormat({ dateStyle: "medium" });
const WEEKDAY = dateFormat({ weekday: "short" });
const dayName = (day) => DATE.format(day * DAY);
const fullDayName = (day) => `${WEEKDAY.format(day * DAY)} ${dayName(day)}`;
const joined = (...facts) => facts.filter(Boolean).join(" · ");
/** A note from another machine may name an agent that this version does not know. */
const agentOf = (session) => data.agents[session.agent] ?? { title: session.agent, resumable: false };

/** Children are nodes or plain text, so nothing from a session is ever read as markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const newNode = (type, facts, label) => ({ ...facts, type, label, x: 0, y: 0, edges: [], shown: true });
const sessions = data.sessions.map((each) => newNode("session", each, plain(each.title)));
const files = data.files.map((each) => newNode("file", each, fileLabel(each)));
const actions = data.actions.map((each) => newNode("action", each, actionLabel(each)));
const nodes = [...files, ...actions, ...sessions];
const edges = sessions.flatMap((session) => [
  ...session.read.map((at) => connect(session, files[at], "read")),
  ...session.changed.map((at) => connect(session, files[at], "changed")),
  ...session.actions.map((at) => connect(session, actions[at], "did")),
]);

const activeDays = sessions.flatMap((session) => session.days.map((part) => dayNumber(part.day))).sort((a, b) => a - b);
const [firstDay, lastDay] = [activeDays[0] ?? 0, activeDays.at(-1) ?? 0];
const filesByKind = Map.groupBy(files, (file) => file.kind);
const kinds = [...filesByKind.keys()].sort((a, b) => filesByKind.get(b).length - filesByKind.get(a).length);

/** What the reader is looking at. `lit` is null when nothing stands out, and `panel` makes the panel's content. */
const state = { selected: null, hovered: null, matches: null, lit: null, panel: null };

/** A node is `shown` if it passes the filters. The selected one is drawn even if it does not. */
const isDrawn = (node) => node.shown || node === state.selected;

function fileLabel({ path, note }) {
  const parts = path.split("/");
  const saysLittle = /^(SKILL\.md|index\.\w+|__init__\.py|mod\.rs)$/.test(parts.at(-1));
  const name = parts.slice(saysLittle ? -2 : -1).join("/");
  return note ? name.replace(/(\/SKILL)?\.md$/, "") : name;
}

function actionLabel(action) {
  return numberedAction(action) ?? (plain(action.title ?? "") || action.action.replace(".", " "));
}

/** Such as "PR #7 merged", if the pointer is the address of a pull request or an issue, or its `owner/repo#7`. */
function numberedAction({ action, pointer }) {
  const number = /(?:\/(?:pull|pulls|issues|merge_requests)\/|^[\w./-]*[#!])(\d+)/.exec(pointer ?? "");
  const [thing, verb] = action.replace(/^pr\./, "PR.").split(".");
  if (!number) return null;
  return `${thing}${thing === "comment" ? " on" : ""} #${number[1]}${verb && verb !== "created" ? ` ${verb}` : ""}`;
}

function connect(session, target, verb) {
  const edge = { session, target, verb };
  session.edges.push(edge);
  target.edges.push(edge);
  return edge;
}

function freshness(day) {
  return ((day - firstDay + 1) / (lastDay - firstDay + 1)) ** 1.7;
}

function dressNodes() {
  const lengthOf = (session) => session.messages + (session.commands + session.edges.length) / 3;
  const lengths = sessions.map(lengthOf).sort((a, b) => a - b);
  const usual = lengths[lengths.length >> 1] || 1;
  const usualRadius = clamp(40 / sessions.length ** 0.26, 7, 16);
  for (const session of sessions) {
    session.dayNumbers = session.days.map((part) => dayNumber(part.day));
    session.freshness = freshness(session.dayNumbers.at(-1));
    session.radius = usualRadius * clamp((lengthOf(session) / usual) ** 0.6, 0.6, 2.4);
  }
  const projects = Map.groupBy(sessions, (session) => session.project);
  for (const file of files) {
    const itsProjects = new Set(neighbours(file).map((session) => session.project));
    const peers = sum([...itsProjects], (name) => projects.get(name).length);
    // A file that nearly every session touches says little about any of them.
    file.common = file.edges.length >= 6 && file.edges.length > 0.6 * peers;
    file.radius = file.common ? 4.5 : Math.min(3 + 1.2 * Math.sqrt(file.edges.length), 8);
  }
  for (const action of actions) action.radius = 7;
  for (const edge of edges) {
    const crowding = edge.target.common ? 0.05 : Math.min(1, 2 / Math.sqrt(edge.target.edges.length));
    edge.weight = (edge.verb === "read" ? 0.35 : 1) * crowding;
  }
}

/** The nodes at the other end of a node's edges, or of only those with this verb. */
function neighbours(node, verb) {
  const own = node.edges.filter((edge) => !verb || edge.verb === verb);
  return own.map((edge) => (edge.session === node ? edge.target : edge.session));
}

function relight() {
  const centre = state.hovered ?? state.selected;
  state.lit = centre ? new Set([centre, ...neighbours(centre)]) : state.matches && new Set(state.matches);
  byId("backdrop").classList.toggle("dimmed", Boolean(state.lit));
  redraw();
}
