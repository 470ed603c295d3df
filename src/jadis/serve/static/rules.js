// A project's rules, with the buttons that pin and drop them.

import { ask } from "./api.js";
import { el, fill, withCode } from "./dom.js";
import { folded, listOf, panel, source } from "./panels.js";
import { facts } from "./rows.js";
import { toast } from "./states.js";
import { counted } from "./wording.js";

const STATES = { remembered: "Pinned", noticed: "Noticed in your words", doubtful: "Doubtful", dropped: "Dropped" };
const OUTCOMES = { pin: "Pinned: it is in every brief.", drop: "Dropped: it is in no brief." };

export function rules(all) {
  const having = (...states) => all.filter((rule) => states.includes(rule.state)).map((rule) => row(el("li"), rule));
  const [inForce, doubtful, dropped] = [having("remembered", "noticed"), having("doubtful"), having("dropped")];
  return panel(
    "Rules",
    listOf(inForce, 'No rule is in force. `jadis remember --rule "…"` adds one.', Infinity),
    folded(`${doubtful.length} doubtful, to pin or drop`, doubtful, doubtful.length <= 6),
    folded(`${dropped.length} dropped`, dropped),
  );
}

/** A rule stays where it is when its state changes, so that a wrong click is easy to undo. */
function row(node, rule) {
  async function decide(verdict) {
    try {
      const { state } = await ask("rule", { rule: rule.id, verdict }, { method: "POST" });
      row(node, { ...rule, state })
        .querySelector("button")
        .focus();
      toast(OUTCOMES[verdict]);
    } catch (error) {
      toast(error.message);
    }
  }
  const button = (verdict, text) => el("button.button.small", { onclick: () => decide(verdict) }, text);
  const about = facts(
    el("b", STATES[rule.state]),
    rule.everywhere && "all projects",
    rule.sessions > 1 && counted(rule.sessions, "session"),
    source(rule),
  );
  node.dataset.state = rule.state;
  return fill(
    node,
    el("div", el("p", withCode(rule.text)), about),
    rule.state !== "remembered" && button("pin", "Pin"),
    rule.state !== "dropped" && button("drop", "Drop"),
  );
}
