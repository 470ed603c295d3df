// An outcome or a request is the start of some Markdown, on one line and cut anywhere. Its marks become plain
// formatting here. Only text nodes and a few known elements are made, so it can never become markup.

/** Split a text into what is code, at odd places, and what is not. Fences go, since their ends are lost. */
function aroundCode(text) {
  return text.replace(/(?:```|~~~)+\w*\s?/g, "").split(/(?<![\p{L}\p{N}`])``?([^\s`][^`]*)(?:``?|$)/u);
}

function withoutMarks(text) {
  return text
    .replace(/(?<![\p{L}\p{N}*/.])(\*{1,3}|~~)(?=[\p{L}\p{N}])([^*~]*[^\s*~])\1(?![\p{L}\p{N}])/gu, "$2")
    .replace(/(?<!\S)_(?=[\p{L}\p{N}])([^_]*[^\s_])_(?![\p{L}\p{N}_])/gu, "$1")
    .replaceAll("`", "");
}

/** Split a text at its links: each one's words and its target follow the text before it. `a[0](b)` is code. */
function aroundLinks(text) {
  return text.split(/(?<![\w)\]])!?\[([^\[\]]+)\]\(((?:[^\s()]|\([^\s()]*\))*)(?:\)|$)/);
}

/** The text alone, for a title. */
function plain(text) {
  if (!/[`*_~[]/.test(text)) return text;
  const unlinked = aroundLinks(text).filter((_, at) => at % 3 < 2);
  return aroundCode(unlinked.join(""))
    .map((part, at) => (at % 2 ? part : withoutMarks(part)))
    .join("");
}

/** Give each row of a table its own line. */
function withRows(text) {
  const rule = / \|(?: ?:?-{3,}:? ?\|?)+/g;
  if (!rule.test(text)) return text;
  return text
    .replace(rule, "")
    .replace(/(?: \|)+(?=…?$)/, "")
    .replace(/(?:^| )\| /, "\n")
    .replaceAll(" | | ", "\n")
    .replaceAll(" | ", " · ");
}

/** Return a function that gives each item of a list its own line. A dash opens a list only after a stop or a colon. */
function listBreaker(hasBullets) {
  let next = 1;
  const item = (whole, stop, number) => {
    if (number ? ![1, next].includes(Number(number)) : !stop && !hasBullets) return whole;
    if (number) next = Number(number) + 1;
    hasBullets = !number;
    return `${stop}\n${number ? `${number}.` : "•"} `;
  };
  return (part) => part.replace(/([:.!]?) (?:[-*]|(\d\d?)\.) /g, item).replace(/ (?:-|\d\d?\.)…$/, "…");
}

/** The text as nodes, with its code, links, lists and tables. */
function prose(text) {
  const whole = withRows(text).replace(/^[-*] /, "• ");
  const withItems = listBreaker(whole.startsWith("•"));
  const formatted = (run) =>
    aroundCode(run).map((part, at) => (at % 2 ? element("code", {}, part) : withItems(withoutMarks(part))));
  const parts = aroundLinks(whole.trim());
  return parts.flatMap((part, at) => {
    if (at % 3 === 1) return webLink(parts[at + 1], plain(part)) ?? plain(part);
    return at % 3 ? [] : formatted(part);
  });
}
