// The colours are variables of the style sheet, in light and in dark. A canvas needs them as numbers.

const USUAL_KINDS = ["source", "tests", "docs", "goals", "research", "skills", "config", "elsewhere"];
const SPARE_COLOURS = 6;
const otherKinds = kinds.filter((kind) => !USUAL_KINDS.includes(kind)).sort();
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const palette = {};

const mix = (from, to, share) => from.map((value, at) => Math.round(value + (to[at] - value) * share));
const css = (colour, alpha = 1) => `rgba(${colour},${alpha})`;

/** The name of a node's colour. */
function toneOf({ type, kind }) {
  if (type !== "file") return type;
  return USUAL_KINDS.includes(kind) ? kind : `spare${otherKinds.indexOf(kind) % SPARE_COLOURS}`;
}

function colourNodes() {
  // A variable holds both of its colours. Only an element that uses it tells which applies.
  const probe = document.head.appendChild(element("meta", {}));
  for (const name of new Set(["page", "text", "dim", "accent", "old", "session", ...nodes.map(toneOf)])) {
    probe.style.color = `var(--${name})`;
    palette[name] = getComputedStyle(probe).color.match(/\d+/g).map(Number);
  }
  probe.remove();
  palette.glow = darkScheme.matches ? 1 : 0.3;
  for (const node of nodes) {
    node.colour = node.type === "session" ? mix(palette.old, palette.session, node.freshness) : palette[toneOf(node)];
    node.fill = css(node.colour);
  }
}
