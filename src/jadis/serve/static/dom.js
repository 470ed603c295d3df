// Build elements. Text always goes in as text, and only what the server rendered is ever parsed as HTML.

const rules = { createHTML: (html) => html };
const policy = window.trustedTypes?.createPolicy("rendered", rules) ?? rules;

export const trusted = (html) => policy.createHTML(html);

/** `el("a.chip", { href, onclick }, "text")`. The attributes are optional, and empty children are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value || value === 0) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function rendered(selector, html) {
  return Object.assign(el(selector), { innerHTML: trusted(html) });
}

/** The drawings are in index.html. */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  use.setAttribute("href", `#${name}-icon`);
  return fill(svg, use);
}

/** Titles and the server's messages are plain text, but for what they put between backticks. */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", part) : part));
