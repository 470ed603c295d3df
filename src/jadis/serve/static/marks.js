// Mark the words that matched a search. The server lists them, since only it knows their stems.

import { el } from "./dom.js";

// Scripts that are written without spaces have no edges of words.
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\uffff]/;
const LETTER = String.raw`(?:(?!${UNSPACED.source})[\p{L}\p{N}])`;

export function mark(root, words) {
  if (!words.length) return root;
  const patterns = words.map((word) => {
    const literal = word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    return UNSPACED.test(word) ? literal : `(?<!${LETTER})${literal}(?!${LETTER})`;
  });
  const any = `(?:${patterns.join("|")})`;
  const pattern = new RegExp(`(${any}(?: ${any})*)`, "u"); // Words that follow one another share a mark.
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const pieces = text.data.split(pattern);
    if (pieces.length > 1) text.replaceWith(...pieces.map((piece, at) => (at % 2 ? el("mark", piece) : piece)));
  }
  return root;
}
