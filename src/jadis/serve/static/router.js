// Show the view that the address names. A view is `async (values, subject) => ({ node, title, onShown })`.

import { here, setTitle } from "./addresses.js";
import { nowhere, trouble } from "./states.js";

const KEPT = 12;
const main = document.querySelector("main");
// The latest views stay whole, by their step of the history, so that Back finds each as it was left.
const kept = new Map();
let current;

export async function show(views) {
  const focused = document.activeElement;
  if (current?.node.isConnected) Object.assign(current, { scroll: scrollY, focused });
  if (!history.state) history.replaceState({ step: Math.random() }, "");
  const { step } = history.state;
  const { name, subject, values } = here();

  document.body.ariaBusy = true;
  const view = kept.get(step) ?? (await build(step, () => (views.get(name) ?? nowhere)(values, subject), views));
  if (step !== history.state?.step) return; // The user has moved on.
  document.body.ariaBusy = false;
  setTitle(view.title);
  for (const tab of document.querySelectorAll("[data-view]"))
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;

  const isBack = "scroll" in view;
  main.replaceChildren((current = view).node);
  scrollTo(0, view.scroll ?? 0);
  // A control that leads to another state of its own view, as a calendar's do, keeps the focus.
  const sameControl = focused.dataset.control && main.querySelector(`[data-control="${focused.dataset.control}"]`);
  (isBack && view.focused.isConnected ? view.focused : sameControl || main).focus({ preventScroll: true });
  if (!isBack) view.onShown?.();
}

async function build(step, make, views) {
  try {
    kept.set(step, await make());
    if (kept.size > KEPT) kept.delete(kept.keys().next().value);
    return kept.get(step);
  } catch (error) {
    const node = trouble(error, () => show(views));
    return { node, onShown: () => node.querySelector("input")?.focus() };
  }
}
