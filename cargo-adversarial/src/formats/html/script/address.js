// All that the reader has chosen stands in the URL's fragment, and the page is drawn from there.

import { make } from "./dom.js";

/** The controls of the form, by the key of each. */
export const FILTERS = /** @type {const} */ (["search", "status", "severity", "class", "strategy"]);
/** `in` is an operation or a shared gap, `column` one strategy of it, and `case` the open case. */
const KEYS = /** @type {const} */ ([...FILTERS, "in", "column", "case"]);

/** @typedef {Record<(typeof KEYS)[number], string>} Choice */

export function choice() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return /** @type {Choice} */ (Object.fromEntries(KEYS.map((key) => [key, fragment.get(key) ?? ""])));
}

/** @param {Partial<Choice>} chosen */
const addressOf = (chosen) => `#${new URLSearchParams(Object.entries(chosen).filter(([, value]) => value))}`;

/**
 * Changes the address, and draws the page anew.
 * @param {Partial<Choice>} chosen
 * @param {boolean} [replace] Whether Back is to pass over the present address.
 */
export function go(chosen, replace = false) {
  if (addressOf(chosen) === addressOf(choice())) return;
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(chosen));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Notes which case is open, which changes nothing else. @param {string} id */
export function noteOpenCase(id) {
  history.replaceState(null, "", addressOf({ ...choice(), case: id }));
}

/** A link to a part of the report. @param {Partial<Choice>} chosen @param {import("./dom.js").Child[]} children */
export function link(chosen, ...children) {
  return Object.assign(make("a", "", ...children), { href: addressOf(chosen) });
}

/** @param {string} id @param {import("./dom.js").Child} label */
export const linkToCase = (id, label) => link({ in: id.split("/")[0] ?? "", case: id }, label);
