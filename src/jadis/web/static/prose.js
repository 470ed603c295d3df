// An outcome or a request is the start of some Markdown, with no blocks and cut anywhere. Its marks become plain
// formatting here. Only text nodes and a few known elements are made, so it can never become markup.

/** Split a text into what is code, at odd places, and what is not. */
function aroundCode(text) {
  return text.split(/(?<![\p{L}\p{N}`])``?([^\s`][^`]*)(?:``?|$)/u);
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

/** The text as nodes, with its code and links. */
function prose(text) {
  const formatted = (run) =>
    aroundCode(run).map((part, at) => (at % 2 ? element("code", {}, part) : withoutMarks(part)));
  const parts = aroundLinks(text);
  return parts.flatMap((part, at) => {
    if (at % 3 === 1) return webLink(parts[at + 1], plain(part)) ?? plain(part);
    return at % 3 ? [] : formatted(part);
  });
}
