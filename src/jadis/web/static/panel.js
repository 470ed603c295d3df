// The side panel: all that is known of one node.

function select(node, { fly = false } = {}) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  Object.assign(state, { selected: node, hovered: null });
  panel.hidden = !node;
  if (node) {
    const details = { session: sessionDetails, file: fileDetails, action: actionDetails }[node.type](node);
    byId("details").replaceChildren(...details.flat().filter(Boolean));
    panel.scrollTop = 0;
    const [{ x, y }, box] = [onScreen(node), clearing()];
    if (fly || x > box.right - 40 || y > box.bottom - 20) {
      flyTo(framing([node, ...neighbours(node).filter((other) => other.shown)], Math.max(camera.scale, 1.4)));
    }
  }
  if (hadFocus) (node ? panel : stage.canvas).focus();
  relight();
}

function sessionDetails(session) {
  return [
    heading(session, [session.project, session.agent], session.title),
    element("p", { className: "facts" }, `${timeOf(session)} · ${counted(session.messages, "message")}`),
    buttons(
      readerLink(session, "Read the session", "main"),
      copyButton("Copy resume command", `jadis resume ${session.id}`, session.address ? "" : "main"),
      !session.address && copyButton("Copy note path", session.note),
      obsidianLink(session.note),
    ),
    passage("First request", session.requests[0]),
    passage("Outcome", session.outcome),
    list("Actions", neighbours(session, "did")),
    list("Changed", neighbours(session, "changed")),
    list("Read", neighbours(session, "read")),
    notesOfSession(session),
  ];
}

function fileDetails(file) {
  return [
    heading(file, [file.place, file.kind], file.label),
    element("p", { className: "facts" }, file.path),
    buttons(
      readerLink(file, "Read the note", "main") ?? copyButton("Copy path", file.note || file.path),
      file.note && obsidianLink(file.note),
    ),
    list("Changed by", neighbours(file, "changed").reverse()),
    list("Read by", neighbours(file, "read").reverse()),
  ];
}

function actionDetails(action) {
  const day = dayName(dayNumber(action.day), { weekday: "short", year: "numeric" });
  return [
    heading(action, [action.action, action.repo], action.title || action.label),
    element("p", { className: "facts" }, day),
    passage("Pointer", webLink(action.pointer, action.pointer) ?? action.pointer),
    action.pointer && buttons(webLink(action.pointer, "Open", "main"), copyButton("Copy pointer", action.pointer)),
    list("Done in", neighbours(action)),
  ];
}

function timeOf({ days, dayNumbers }) {
  const [start, end] = [dayNumbers[0], dayNumbers.at(-1)].map((day) => dayName(day, { weekday: "short" }));
  return `${start}, ${days[0].first} – ${start === end ? "" : `${end}, `}${days.at(-1).last}`;
}

function heading(node, facts, title) {
  return [
    element("p", { className: "kind" }, mark(node), facts.filter(Boolean).join(" · ")),
    element("h2", { id: "title" }, title),
  ];
}

function passage(title, text) {
  return text ? [element("h3", {}, title), element("p", { className: "said" }, text)] : [];
}

function list(title, members) {
  const item = (node) => element("li", {}, row("button", node, { onclick: () => reveal(node) }));
  return members.length ? [element("h3", {}, title), element("ul", {}, ...members.map(item))] : [];
}

function row(tag, node, properties) {
  const [name, aside] = {
    session: () => [node.title, dayName(node.dayNumbers.at(-1))],
    file: () => [node.label, directoryOf(node) || node.place],
    action: () => [node.title || node.pointer || node.action, node.action.replace(".", " ")],
  }[node.type]();
  const parts = [mark(node), element("span", { className: "name" }, name), element("small", {}, aside)];
  return element(tag, { className: "row", title: node.path ?? name, ...properties }, ...parts);
}

function mark({ type, colour }) {
  const made = element("span", { className: `mark ${type}` });
  made.style.setProperty("--colour", css(colour));
  return made;
}

function buttons(...children) {
  return element("div", { className: "buttons" }, ...children);
}

/** A pointer comes from a tool's output, so only a web address becomes a link. */
function webLink(href, text, className = "") {
  if (!/^https?:\/\/\S+$/i.test(href ?? "")) return null;
  return element("a", { href, className, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** A file's name may not be valid Unicode, which `encodeURIComponent` refuses. */
function encoded(text) {
  return encodeURIComponent(text.toWellFormed());
}

function obsidianLink(path, text = "Open in Obsidian") {
  return element("a", { href: `obsidian://open?path=${encoded(path)}` }, text);
}

/** Only a served page has addresses, and a reader to open them. */
function readerLink({ address }, text, className = "") {
  if (!address) return null;
  return element("a", { href: `${window.origin}/#/read/${encoded(address)}`, target: "_top", className }, text);
}

function openReader(node) {
  readerLink(node)?.click();
}

function copyButton(label, text, className = "") {
  const button = element("button", { className, title: text, ariaLive: "polite" }, label);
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
