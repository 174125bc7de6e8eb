// Which cases and operations the form lets through.

import { SEVERITIES, cases, data, wordsOf } from "./data.js";

/** @import { Case } from "./data.js" */
/** @import { Choice } from "./address.js" */

/** Whether the whole name fits, where `*` is any run of characters. @param {string} pattern @param {string} name */
function fits(pattern, name) {
  const [start = "", ...pieces] = pattern.split("*");
  const end = pieces.pop();
  if (end === undefined) return name === start;
  let at = name.startsWith(start) ? start.length : Infinity;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    at = found < 0 ? Infinity : found + piece.length;
  }
  return at + end.length <= name.length && name.endsWith(end);
}

/** Reads an id as the command line does: later parts may be left out. @param {string} id @param {Case} entry */
function names(id, entry) {
  const [operation = "", ...rest] = id.split("/");
  const own = entry.id.toLowerCase().split("/").slice(1);
  if (rest.length > own.length || !rest.every((part, at) => fits(part, own[at] ?? ""))) return false;
  const path = entry.operation.path.toLowerCase();
  return fits(operation, path) || fits(`*::${operation}`, path);
}

/** @param {string} status @param {Case} entry */
function hasStatus(status, entry) {
  if (status === "new") return entry.urgency === "new" || entry.urgency === "lost_test";
  return status === "baselined" ? entry.baselined : entry.status === status;
}

/** The cases, and the operations that imply none. @param {Choice} chosen */
export function filtered(chosen) {
  const words = chosen.search.toLowerCase().split(/\s+/);
  const least = SEVERITIES.indexOf(chosen.severity || "low");
  /** @param {Case} entry */
  const passes = (entry) =>
    SEVERITIES.indexOf(entry.severity) <= least &&
    (!chosen.status || hasStatus(chosen.status, entry)) &&
    (!chosen.class || entry.class === chosen.class) &&
    (!chosen.strategy || entry.strategy === chosen.strategy) &&
    words.every((word) => entry.words.includes(word) || (/[*/]/.test(word) && names(word, entry)));
  const asksForCases = chosen.status || chosen.severity || chosen.class || chosen.strategy;
  const caseless = data.operations.filter(
    (operation) => !asksForCases && !operation.cases.length && words.every((word) => wordsOf(operation).includes(word)),
  );
  return { found: cases.filter(passes), caseless };
}
