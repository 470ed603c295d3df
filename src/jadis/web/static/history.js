// Back, Forward and a reload return to the same view. The browser would only refill the fields, which `page.html`
// tells it not to do.

const FIELDS = ["project", "agent", "from", "until", "search"];
const VIEW_KEY = `jadis graph ${data.period} ${sessions[0]?.id} ${nodes.length} ${dayCount}`;

/** A browser that is set to keep no data refuses the storage. The view then starts afresh. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function saveView() {
  const fields = FIELDS.map((id) => byId(id).value);
  const view = { fields, kinds: [...hiddenKinds], selected: nodes.indexOf(state.selected), camera, isFitted };
  withStorage((storage) => storage.setItem(VIEW_KEY, JSON.stringify({ ...view, windowWidth })));
}

function restoreView() {
  const view = withStorage((storage) => JSON.parse(storage.getItem(VIEW_KEY)));
  if (!view) return;
  FIELDS.forEach((id, at) => (byId(id).value = view.fields[at]));
  for (const kind of view.kinds) hiddenKinds.add(kind);
  applyFilters();
  const isSameWindow = view.windowWidth === windowWidth;
  moveTo(isSameWindow ? view.camera : framing(nodes.filter(isDrawn)), { fits: view.isFitted || !isSameWindow });
  select(nodes[view.selected] ?? null);
}
