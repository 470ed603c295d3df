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
  const style = getComputedStyle(document.documentElement);
  for (const name of new Set(["ground", "text", "dim", "violet", "old", "session", ...nodes.map(toneOf)])) {
    const digits = style.getPropertyValue(`--${name}`).match(/\w\w/g);
    palette[name] = digits.map((pair) => parseInt(pair, 16));
  }
  palette.glow = Number(style.getPropertyValue("--glow"));
  for (const node of nodes) {
    node.colour = node.type === "session" ? mix(palette.old, palette.session, node.freshness) : palette[toneOf(node)];
    node.fill = css(node.colour);
  }
}
