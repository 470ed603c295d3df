import { el } from "./dom.js";
import { toast } from "./states.js";

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP from another machine, browsers offer only the older way.
    const [focused, field] = [document.activeElement, el("textarea.offscreen", { readonly: true }, text)];
    document.body.append(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    focused.focus();
    if (!isCopied) return prompt("Copy this:", text);
  }
  toast("Copied");
}
