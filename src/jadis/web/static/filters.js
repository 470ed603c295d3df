// Project, agent, kind and days. Filters hide nodes and never move them, and only the reader changes them.

const ACTIONS = "/actions"; // A folder may be called "actions" too, but no folder's name has a slash.
const NO_PROJECT = "/";
const MOST_KINDS = 8; // The legend folds any more.
const hiddenKinds = new Set();

const projectOf = (session) => session.project || NO_PROJECT;

function applyFilters() {
  const [[from, until], project, agent] = [chosenDays(), byId("project").value, byId("agent").value];
  const chosen = sessions.filter((each) => ["", projectOf(each)].includes(project) && ["", each.agent].includes(agent));
  const wasShown = state.selected?.shown;
  for (const session of sessions) session.shown = false;
  for (const session of chosen) session.shown = session.dayNumbers.some((day) => from <= day && day <= until);
  for (const node of [...files, ...actions]) {
    node.shown = !hiddenKinds.has(node.kind ?? ACTIONS) && node.edges.some((edge) => edge.session.shown);
  }
  for (const button of byId("legend").querySelectorAll("[value]"))
    button.ariaPressed = String(!hiddenKinds.has(button.value));
  byId("clear").hidden = !project && !agent && !hiddenKinds.size && isAllDays();
  showDays(chosen);
  showHeading();
  showNothing(chosen);
  if (wasShown && !state.selected.shown) select(null);
  fillPanel();
  traceCoasts();
  search();
  redraw({ everything: true });
}

/** Leave the camera where the reader put it, unless no session is left there. */
function keepInView() {
  const box = clearing();
  if (isFitted || !sessions.some((session) => session.shown && isWithin(box, session))) fit();
}

function clearFilters() {
  byId("project").value = byId("agent").value = "";
  hiddenKinds.clear();
  setDays(firstDay, lastDay);
  applyFilters();
  keepInView();
}

function clearButton() {
  return linkButton("Clear filters", clearFilters);
}

function showHeading() {
  const [from, until] = chosenDays();
  const format = dateFormat({ dateStyle: "long" });
  const period = sessions.length ? format.formatRange(from * DAY, until * DAY) : data.period;
  byId("period").textContent = period;
  document.title = `jadis · ${period}`;
  const shown = (some, noun) => counted(some.filter((node) => node.shown).length, noun);
  const counts = joined(shown(sessions, "session"), shown(files, "file"), shown(actions, "action"));
  byId("counts").replaceChildren(counts, ...notesButton());
}

/** An empty screen says why, and offers the way out. `chosen` are the sessions that pass the menus. */
function showNothing(chosen) {
  byId("nothing").hidden = sessions.some((session) => session.shown);
  if (byId("nothing").hidden) return;
  const say = (text, ...ways) => byId("nothing").replaceChildren(element("p", {}, text), ...ways);
  if (!sessions.length && !data.nearestDay) return say("No sessions found. “jadis status” says what is archived.");
  if (!sessions.length)
    return say(`No sessions in this period. The nearest day with any is ${dayName(dayNumber(data.nearestDay))}.`);
  if (!chosen.length) return say("No session fits these filters.", clearButton());
  const [from, until] = chosenDays();
  const gap = (day) => Math.max(from - day, day - until);
  const nearest = chosen.flatMap((session) => session.dayNumbers).reduce((a, b) => (gap(b) < gap(a) ? b : a));
  const go = linkButton(`Go to ${dayName(nearest)}`, () => chooseDays(nearest, nearest));
  say("No session on these days.", go, clearButton());
}

function wireLegend() {
  const toggle = (value, name, node) => {
    const onclick = () => {
      if (!hiddenKinds.delete(value)) hiddenKinds.add(value);
      applyFilters();
    };
    return element("button", { value, onclick }, mark(node), name);
  };
  const toggles = kinds.map((kind) => toggle(kind, kind, filesByKind.get(kind)[0]));
  const extra = toggles.length > MOST_KINDS ? toggles.slice(MOST_KINDS - 1) : [];
  const more = element("button", { className: "link", hidden: !extra.length });
  const fold = (isFolded) => {
    for (const button of extra) button.hidden = isFolded;
    Object.assign(more, { textContent: isFolded ? `${extra.length} more` : "fewer", onclick: () => fold(!isFolded) });
  };
  fold(true);
  byId("legend").append(
    element("span", {}, element("span", { className: "ages" }), "sessions, old to new"),
    ...(actions.length ? [toggle(ACTIONS, "actions", actions[0])] : []),
    ...toggles,
    more,
  );
}

function wireMenu(menu, valueOf, nameOf) {
  const options = [...Map.groupBy(sessions, valueOf)].map(([value, [first]]) => new Option(nameOf(first), value));
  menu.append(...options.sort((a, b) => a.value.localeCompare(b.value)));
  menu.onchange = () => {
    applyFilters();
    fit();
  };
}

function wireFilters() {
  wireMenu(byId("project"), projectOf, (session) => session.project || "No project");
  wireMenu(
    byId("agent"),
    (session) => session.agent,
    (session) => agentOf(session).title,
  );
  byId("clear").onclick = clearFilters;
  wireDays();
  wireLegend();
}
