// The search view, which asks again at each pause in the typing.

import { replaceAddress, setTitle, toSearch, toTimeline } from "./addresses.js";
import { ask } from "./api.js";
import { el, fill, icon, withCode } from "./dom.js";
import { searchFilters, valuesOf } from "./filters.js";
import { resultList } from "./results.js";
import { sessionRow } from "./rows.js";
import { emptyMemory, state, trouble } from "./states.js";
import { counted, shortDay } from "./wording.js";

const PAUSE = 120; // milliseconds
const FIRST = 15;
const TOKENS_FOR_EACH = 250;

export async function search(given) {
  const { step } = history.state;
  const choices = await ask("choices");
  if (!choices.kind.length) return { node: emptyMemory() };

  const words = el("input", {
    id: "words",
    name: "q",
    type: "search",
    value: given.q,
    placeholder: "Search your notes and sessions",
    "aria-label": "Search",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const form = el(
    "form",
    { role: "search" },
    el("label.box", icon("search"), words, el("kbd", "/")),
    searchFilters(choices, given),
  );
  const status = el("p.status", { role: "status" });
  const answer = el("div.answer");
  const view = {
    node: el("div.narrow.search", form, status, answer),
    onShown: () => given.q || words.focus(),
  };
  let timer, running, isAnswered;

  async function update(limit = FIRST) {
    timer = clearTimeout(timer);
    running?.abort();
    const { signal } = (running = new AbortController());
    const { when, ...values } = valuesOf(form);
    view.title = values.q;
    // The user may have left meanwhile.
    if (history.state?.step === step) {
      replaceAddress(toSearch(values));
      setTitle(view.title);
    }
    const [said, shown] = await answerTo(values, limit, signal).catch((error) => ["", trouble(error, () => update())]);
    if (signal.aborted) return;
    isAnswered = !timer;
    fill(status, said);
    fill(answer, shown);
  }

  async function answerTo({ mode, ...values }, limit, signal) {
    if (!Object.keys(values).length) return ["", lately(await ask("recent", {}, { signal }))];
    const found = await ask("results", { ...values, mode, limit, budget: limit * TOKENS_FOR_EACH }, { signal });
    if (!found.results.length) return ["", noResult(values, found.notices)];
    const hasMore = found.results.length === limit && limit < 200;
    const onclick = async () => {
      await update(Math.min(3 * limit, 200));
      answer.querySelectorAll("[data-step]")[limit]?.focus(); // The button is gone, and the keyboard goes on from here.
    };
    const more = hasMore && el("button.button.wide", { onclick }, "More results");
    const number = `${hasMore ? "The first " : ""}${counted(found.results.length, "result")}`;
    const completed = found.asked !== (values.q ?? "") ? ` for “${found.asked}”` : "";
    return [withCode([`${number}${completed}.`, ...found.notices].join(" ")), [resultList(found), more]];
  }

  form.oninput = () => {
    isAnswered = false;
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE);
  };
  form.onsubmit = (event) => event.preventDefault();
  words.onkeydown = async (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
    event.stopPropagation();
    if (!isAnswered) await update(); // Results that came later would take the focus away.
    answer.querySelector("[data-step]")?.focus(); // This also puts a phone's keyboard away.
  };
  await update();
  return view;
}

function lately(sessions) {
  if (!sessions.length)
    return state(
      "search",
      "Ask in your own words",
      'Put an "exact phrase" in quotes, and a minus before a -word to leave out.',
    );
  const all = el("a", { href: toTimeline({}) }, "Timeline", icon("next"));
  return [
    el("h2.label", "Lately", all),
    el(
      "ol.rows.dated",
      sessions.map((each) => sessionRow(each, shortDay(each.day))),
    ),
  ];
}

function noResult({ q, ...filters }, notices) {
  const isFiltered = Object.keys(filters).length > 0;
  const advice = isFiltered ? "The filters may hide it." : "Try fewer words, other words, or another language.";
  const unfiltered = isFiltered && el("a.button", { href: toSearch({ q }) }, "Clear the filters");
  return state("search", "No result", [advice, ...notices].join(" "), unfiltered);
}
