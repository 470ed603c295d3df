// What stands in for a view that has nothing to show. Each says what to do next.

import { Refusal, STOPPED, signIn } from "./api.js";
import { el, icon, withCode } from "./dom.js";

export function state(picture, title, advice, ...controls) {
  return el("section.state", el("span.badge", icon(picture)), el("h2", title), el("p", withCode(advice)), controls);
}

export const emptyMemory = () =>
  state(
    "note",
    "The memory is empty",
    "Run `jadis setup VAULT` to add your notes and your agents' sessions, or `jadis update` if you have done so. Then reload this page.",
  );

export const nowhere = () => ({
  node: state("search", "There is no such view", "Check the address.", el("a.button", { href: "#/" }, "Search")),
});

export function trouble(error, retry) {
  if (!(error instanceof Refusal)) reportError(error);
  if (error.status === 401) return signInForm(retry);
  const again = el("button.button", { onclick: retry }, "Try again");
  if (error.status === STOPPED) {
    return state(
      "plug",
      "The server has stopped",
      "Run `jadis serve` again. This page will go on where it was.",
      again,
    );
  }
  if (error.status === 404)
    return state("search", "Not found", error.message, el("a.button", { href: "#/" }, "Search"));
  return state("search", "That did not work", error.message, error.status !== 400 && again);
}

function signInForm(retry) {
  const field = el("input.field", {
    type: "password",
    autocomplete: "off",
    "aria-label": "Token",
    placeholder: "Token",
    required: true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(field.value.trim()).then(retry, (error) => toast(error.status ? "That is not the token." : error.message));
  };
  return state(
    "key",
    "Sign in",
    "The address that `jadis serve` prints works once. To sign in without it, paste what `jadis serve --token` prints.",
    el("form", { onsubmit }, field, el("button.button.main", "Sign in")),
  );
}

let toastTimer;

export function toast(message) {
  const node = document.querySelector("#toast");
  node.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.textContent = ""), 4000);
}
