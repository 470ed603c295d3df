import { signIn } from "./api.js";
import { graph } from "./graph.js";
import { onKey } from "./keys.js";
import { project } from "./project.js";
import { projects } from "./projects.js";
import { reader } from "./reader.js";
import { show } from "./router.js";
import { search } from "./search.js";
import { timeline } from "./timeline.js";

const views = new Map([
  ["search", search],
  ["read", reader],
  ["timeline", timeline],
  ["projects", (_, name) => (name ? project(name) : projects())],
  ["graph", graph],
]);

async function follow() {
  const ticket = location.hash.match(/^#ticket=(.*)/)?.[1];
  if (ticket !== undefined) {
    history.replaceState(null, "", "#/");
    await signIn(ticket).catch(() => {}); // If it is spent, the view asks for the token, or has it already.
  }
  show(views);
}

history.scrollRestoration = "manual";
addEventListener("popstate", follow); // A link to another `#` fires it too.
addEventListener("keydown", onKey);
follow();
