// The controls that narrow a view. Each is named after the value that it sets in the address.

import { el } from "./dom.js";
import { SPEAKERS, agentName } from "./wording.js";

const PERIODS = ["today", "last 7 days", "last 30 days", "last 12 months"];
const MODES = { hybrid: "Keywords and meaning", meaning: "Meaning" };

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A value that the address holds is always offered, so that the menu never hides a filter that applies. */
export function menu(name, any, options, values, wording = (option) => option) {
  const offered = [...new Set([...options, values[name]])].filter(Boolean);
  const option = (value, text) => el("option", { selected: value === values[name] }, text);
  const all = ["", ...offered].map((value) => Object.assign(option(value, value ? wording(value) : any), { value }));
  return el("select.pill", { name, "aria-label": capitalised(name), "data-control": name }, all);
}

function textField(name, label, placeholder, values) {
  const field = el("input.field", {
    name,
    placeholder,
    value: values[name],
    autocomplete: "off",
    autocapitalize: "off",
  });
  return el("label", label, field);
}

export function searchFilters(choices, values) {
  const { since, until } = values;
  const isPreset = PERIODS.includes(since) && !until;
  const more = el(
    "div.more",
    { hidden: !(values.tag || values.where || values.session || until || (since && !isPreset)) },
    textField("since", "Since", "March 2026", values),
    textField("until", "Until", "yesterday", values),
    textField("tag", "Tag", "video", values),
    textField("where", "Property", "status=open", values),
    textField("session", "Session", "its id", values),
  );
  // The menu of periods is a quick way to fill in "Since".
  const when = menu("when", "Any time", PERIODS, { when: isPreset && since }, capitalised);
  when.oninput = () => (when.form.since.value = when.value);
  more.oninput = () => (when.value = PERIODS.includes(when.form.since.value) ? when.form.since.value : "");
  const onclick = ({ target }) => (target.ariaExpanded = !(more.hidden = !more.hidden));
  return [
    el(
      "div.pills",
      menu("collection", "Everywhere", choices.collection, values, capitalised),
      menu("project", "Any project", choices.project, values),
      menu("agent", "Any agent", choices.agent, values, agentName),
      menu("role", "Anyone", Object.keys(SPEAKERS), values, (role) => SPEAKERS[role] ?? role),
      menu("kind", "Any kind", choices.kind, values, capitalised),
      when,
      (choices.mode.length > 0 || values.mode) &&
        menu("mode", "Keywords", choices.mode, values, (mode) => MODES[mode] ?? mode),
      el("button.pill", { type: "button", "aria-expanded": String(!more.hidden), onclick }, "More"),
    ),
    more,
  ];
}

export const valuesOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));

/** A row of menus that leads to another address whenever one changes. */
export function menus(addressOf, ...controls) {
  const onchange = ({ currentTarget: form }) => {
    location.hash = addressOf(valuesOf(form));
    form.reset(); // Back will show this very form again.
  };
  return el("form.pills", { onchange }, controls);
}
