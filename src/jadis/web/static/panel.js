// The side panel: all that is known of one node, or the members of a group.

const MOST_ROWS = 300;

function select(node, { fly = false } = {}) {
  const details = { session: sessionDetails, file: fileDetails, action: actionDetails }[node?.type];
  showPanel(node && (() => details(node)), node);
  if (node && (fly || !isWithin(clearing(), node)))
    flyTo(framing([node, ...neighbours(node).filter(isDrawn)], Math.max(camera.scale, 1.4)));
}

/** List what an island or a folder holds, and go there. */
function showGroup(group) {
  showPanel(() => groupDetails(group));
  flyTo(framing(group.members.filter(isDrawn), 2.4));
}

/** Open the panel with what `content` makes, or close it. */
function showPanel(content, selected = null) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  Object.assign(state, { panel: content, selected, hovered: null });
  fillPanel();
  panel.scrollTop = 0;
  if (hadFocus) (content ? panel : stage.canvas).focus();
  relight();
}

function fillPanel() {
  byId("panel").hidden = !state.panel;
  byId("details").replaceChildren(...(state.panel?.() ?? []).flat().filter(Boolean));
}

function sessionDetails(session) {
  const agent = agentOf(session);
  return [
    heading(session, joined(session.project, agent.title, counted(session.messages, "message")), session.label),
    element("p", { className: "facts" }, timeOf(session)),
    buttons(
      readerLink(session, "Read the session"),
      agent.resumable && copyButton("Copy resume command", `jadis resume ${session.id}`),
      !session.address && copyButton("Copy note path", session.note),
      obsidianLink(session.note),
    ),
    passage("First request", ...prose(session.requests[0] ?? "")),
    passage("Outcome", ...prose(session.outcome)),
    list("Actions", neighbours(session, "did")),
    list("Changed", neighbours(session, "changed")),
    list("Read", neighbours(session, "read")),
    notesOfSession(session),
  ];
}

function fileDetails(file) {
  return [
    heading(file, joined(file.place, file.kind), file.label),
    element("p", { className: "facts" }, file.path),
    buttons(
      readerLink(file, "Read the note") ?? copyButton("Copy path", file.note || file.path),
      file.note && obsidianLink(file.note),
    ),
    list("Changed by", neighbours(file, "changed").reverse()),
    list("Read by", neighbours(file, "read").reverse()),
  ];
}

function actionDetails(action) {
  return [
    heading(action, joined(whatWasDone(action), action.repo), nameOf(action)),
    element("p", { className: "facts" }, fullDayName(dayNumber(action.day))),
    passage("Pointer", webLink(action.pointer, action.pointer) ?? action.pointer),
    action.pointer && buttons(webLink(action.pointer, "Open"), copyButton("Copy pointer", action.pointer)),
    list("Done in", neighbours(action)),
  ];
}

function groupDetails(group) {
  const shown = group.members.filter((node) => node.shown);
  const { session = [], file = [] } = Object.groupBy(shown, (node) => node.type);
  const counts = [session.length && counted(session.length, "session"), counted(file.length, "file")];
  return [
    element("h2", { id: "title" }, group.name ?? joined(group.island.name, group.label)),
    element("p", { className: "facts" }, joined(...counts)),
    list("Sessions", session.reverse()),
    list(
      "Files",
      file.sort((a, b) => b.edges.length - a.edges.length),
    ),
  ];
}

function timeOf({ days, dayNumbers }) {
  const [start, end] = [dayNumbers[0], dayNumbers.at(-1)].map(fullDayName);
  return `${start}, ${days[0].first} – ${start === end ? "" : `${end}, `}${days.at(-1).last}`;
}

function heading(node, facts, title) {
  return [
    element("p", { className: "kind" }, mark(node), facts),
    element("h2", { id: "title" }, title),
    !node.shown && element("p", { className: "notice" }, `The filters hide this ${node.type}.`, clearButton()),
  ];
}

function passage(title, ...parts) {
  return parts.some(Boolean) ? [element("h3", {}, title), element("p", { className: "said" }, ...parts)] : [];
}

function list(title, members) {
  const item = (made) => element("li", {}, made);
  const items = rows("button", members.slice(0, MOST_ROWS), (node) => ({ onclick: () => choose(node) })).map(item);
  const more = members.length - items.length;
  if (more) items.push(element("li", { className: "row facts" }, `and ${more.toLocaleString("en")} more`));
  return items.length ? [element("h3", {}, title), element("ul", {}, ...items)] : [];
}

function whatWasDone(action) {
  return numberedAction(action) ?? action.action.replace(".", " ");
}

function nameOf(node) {
  return node.type === "action" ? plain(node.title ?? "") || node.pointer || node.label : node.label;
}

function factsOf(node) {
  if (node.type === "file") return [node.place, directoryOf(node)].filter(Boolean).join("/");
  if (node.type === "action") return joined(whatWasDone(node), node.repo, dayName(dayNumber(node.day)));
  return joined(`${dayName(node.dayNumbers[0])}, ${node.days[0].first}`, node.project, agentOf(node).title);
}

/** A row for each node. Those that would still read alike end with their id, path or pointer. */
function rows(tag, members, propertiesOf) {
  const words = members.map((node) => [nameOf(node), factsOf(node)]);
  const alike = Map.groupBy(words, String);
  return members.map((node, at) => {
    const [name, facts] = words[at];
    const detail = alike.get(String(words[at])).length > 1 && (node.id ?? node.path ?? node.pointer);
    const small = element("small", {}, joined(facts, detail, !node.shown && "filtered out"));
    const text = element("span", {}, element("span", { className: "name" }, name), small);
    return element(tag, { className: node.shown ? "row" : "row out", ...propertiesOf(node, at) }, mark(node), text);
  });
}

function mark(node) {
  const made = element("span", { className: `mark ${node.type}` });
  made.style.setProperty("--colour", `var(--${toneOf(node)})`);
  return made;
}

function buttons(...children) {
  return element("div", { className: "buttons" }, ...children);
}

function linkButton(text, onclick) {
  return element("button", { className: "link", onclick }, text);
}

/** A pointer comes from a tool's output, so only a web address becomes a link. */
function webLink(href, text) {
  if (!/^https?:\/\/\S+$/i.test(href ?? "")) return null;
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** A file's name may not be valid Unicode, which `encodeURIComponent` refuses. */
function encoded(text) {
  return encodeURIComponent(text.toWellFormed());
}

function obsidianLink(path, text = "Open in Obsidian") {
  return element("a", { href: `obsidian://open?path=${encoded(path)}` }, text);
}

/** Only a served page has addresses, and a reader to open them. */
function readerLink({ address }, text) {
  if (!address) return null;
  return element("a", { href: `${window.origin}/#/read/${encoded(address)}`, target: "_top" }, text);
}

function openReader(node) {
  readerLink(node)?.click();
}

function copyButton(label, text) {
  const button = element("button", { title: text, ariaLive: "polite" }, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1200);
    } catch {
      // There is no clipboard over plain HTTP, so the text is offered to copy by hand.
      const field = element("input", { value: text, readOnly: true, ariaLabel: label });
      button.replaceWith(field);
      field.select();
    }
  };
  return button;
}
