// The address of each view.

import { queryOf } from "./api.js";

const encoded = (text) => encodeURIComponent(text.toWellFormed());

export const toSearch = (values) => `#/${queryOf(values)}`;
export const toTimeline = (values) => `#/timeline${queryOf(values)}`;
export const toGraph = (values) => `#/graph${queryOf(values)}`;
export const toProject = (name) => `#/projects/${encoded(name)}`;
export const toReader = (file, line, q) => `#/read/${encoded(file)}${queryOf({ line, q })}`;
export const toObsidian = (path) => `obsidian://open?path=${encoded(path)}`;

/** Return the present address as a view's name, what that view is about, and the values after the `?`. */
export function here() {
  const [, name, subject, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/s);
  // Unlike `decodeURIComponent`, this accepts a stray percent sign.
  const decoded = new URLSearchParams(`s=${subject.replace(/[+&]/g, encodeURIComponent)}`).get("s");
  return { name: name || "search", subject: decoded, values: Object.fromEntries(new URLSearchParams(query)) };
}

/** Change the address without leaving the view, or adding a step for Back. */
export function replaceAddress(address) {
  history.replaceState(history.state, "", address);
}

export function setTitle(title) {
  document.title = [title, "jadis"].filter(Boolean).join(" · ");
}
