// Find by text, whatever its case, accents, punctuation and endings. What has every word comes first, and alone.

const MOST_RESULTS = 40;
const STOP_WORDS = new Set(data.stopWords);
let listed = [];
let activeResult = 0;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** A pattern for each telling word. A short one must start a word, or "pi" would find "api". */
function patternsOf(query) {
  const words = query.match(/[\p{L}\p{N}]+(?:[._/][\p{L}\p{N}]+)*(?:\+\+|#(?!\d))?/gu) ?? [query];
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return [...new Set(telling.length ? telling : words)].map((word) => {
    const stem = word.replace(/^([a-z]{3,}?)(?:(?<=...[^s])(?:ing|ed|es|ies)|(?<!s)s)$/, "$1");
    const [start, literal] = ["(?<![a-z0-9])", stem.replace(/[$(-+.?[-^{-}]/g, "\\$&")];
    const within = new RegExp(/^[a-z0-9]{1,3}$/.test(stem) ? start + literal : literal);
    return { within, whole: new RegExp(`${start}${literal}(?:e?s|ed|ing|ies)?(?![a-z0-9])`) };
  });
}

/** What a node is called, what it is, and what else is known of it. */
function textsOf(node) {
  const { type, label, title, requests = [], outcome, project, id, path, place, action, repo, pointer } = node;
  const agent = type === "session" ? [node.agent, agentOf(node).title] : [];
  return (node.texts ??= [
    [label, title],
    [...agent, project, node.kind, action, data.actionWords[action]],
    [...requests, outcome, project, id, path, place, repo, pointer, ...agent],
  ].map((parts) => folded(parts.join(" "))));
}

/** How many of the words a node has, and how well. */
function matchOf(node, patterns, query) {
  const [name, nature, rest] = textsOf(node);
  const scores = patterns.map(({ within, whole }) => {
    if (whole.test(name)) return 4;
    return whole.test(nature) ? 3 : within.test(name) ? 2 : Number(within.test(rest));
  });
  const isVerbatim = name.includes(query) || nature.includes(query);
  return { node, words: sum(scores, Boolean), score: sum(scores, Number) + 2 * isVerbatim };
}

/** The nodes that have the most of the words, the best and then the newest first. */
function find(query) {
  const patterns = patternsOf(query);
  const matches = nodes.map((node) => matchOf(node, patterns, query)).reverse();
  const most = matches.reduce((best, { words }) => Math.max(best, words), 1);
  const found = matches.filter(({ words }) => words === most).sort((a, b) => b.score - a.score);
  return { found: found.map(({ node }) => node), isPartial: found.length > 0 && most < patterns.length };
}

function search() {
  const query = folded(byId("search").value).trim();
  const { found, isPartial } = query ? find(query) : { found: [] };
  const { shown = [], hidden = [] } = Object.groupBy(found, (node) => (node.shown ? "shown" : "hidden"));
  state.matches = query ? shown : null;
  listResults(shown, hidden, isPartial);
  relight();
}

function listResults(shown, hidden, isPartial) {
  listed = [...shown, ...hidden].slice(0, MOST_RESULTS);
  const option = (node, at) => ({ id: `result-${at}`, role: "option", onclick: () => choose(node) });
  const remark = (...parts) => element("li", { className: "notice", role: "presentation" }, ...parts);
  const more = shown.length + hidden.length - listed.length;
  const items = [
    isPartial && remark("Nothing has every word. These have some."),
    hidden.length && remark(`The filters hide ${counted(hidden.length, "result")}.`, clearButton()),
    ...rows("li", listed, option),
    more && remark(`and ${more.toLocaleString("en")} more`),
    !listed.length && remark("Nothing found in titles, requests, outcomes or paths. Try another word."),
  ];
  byId("results").replaceChildren(...items.filter(Boolean));
  openResults(document.activeElement === byId("search"));
  activate(0);
}

function openResults(wanted) {
  byId("results").hidden = !(wanted && state.matches);
  byId("search").ariaExpanded = String(!byId("results").hidden);
}

function activate(at) {
  const options = [...byId("results").querySelectorAll("[role=option]")];
  activeResult = clamp(at, 0, options.length - 1);
  options.forEach((option, index) => (option.ariaSelected = String(index === activeResult)));
  if (activeResult) options[activeResult]?.scrollIntoView({ block: "nearest" });
  else byId("results").scrollTop = 0;
  byId("search").setAttribute("aria-activedescendant", options[activeResult]?.id ?? "");
}

function choose(node) {
  select(node, { fly: true });
  byId("panel").focus();
}

function clearSearch() {
  byId("search").value = "";
  search();
}

function wireSearch() {
  const field = byId("search");
  field.oninput = () => {
    select(null);
    search();
  };
  field.onfocus = () => openResults(true);
  field.onblur = () => openResults(false);
  byId("results").onmousedown = (event) => event.preventDefault(); // or the list closes before the click
  field.onkeydown = (event) => {
    if (event.key === "ArrowDown") activate(activeResult + 1);
    else if (event.key === "ArrowUp") activate(activeResult - 1);
    else if (event.key === "Enter" && !event.isComposing && listed.length) choose(listed[activeResult]);
    else return;
    event.preventDefault();
  };
}
