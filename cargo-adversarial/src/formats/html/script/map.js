// The heat map: a row for each operation, and a column for each strategy.

import { choice, go } from "./address.js";
import { SEVERITIES, isOpen, strategies } from "./data.js";
import { byId, count, grouped, make, paged, spaced, wrapped } from "./dom.js";

/** @import { Case, Operation } from "./data.js" */

const showRows = paged(byId("rows"), byId("more-rows"), drawRow);

export function prepareMap() {
  for (const [name, meaning] of strategies) {
    const heading = make("th", "", make("span", "", spaced(name)));
    byId("strategies").append(Object.assign(heading, { scope: "col", title: meaning }));
    byId("meanings").append(make("dt", "", spaced(name)), make("dd", "", meaning));
  }
  byId("map").style.setProperty("--strategies", String(strategies.length));
  // So that a row which takes the focus stops below the headings.
  new ResizeObserver(() => {
    byId("map-pane").style.scrollPaddingTop = `${byId("strategies").offsetHeight + 4}px`;
  }).observe(byId("strategies"));
  byId("rows").addEventListener("keydown", moveInMap);
  byId("rows").addEventListener("focusin", ({ target }) => {
    byId("rows").querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    /** @type {HTMLElement} */ (target).tabIndex = 0;
  });
}

/** @param {Case[]} found @param {Operation[]} caseless */
export function drawMap(found, caseless) {
  const rows = [...Map.groupBy(found, (entry) => entry.operation)];
  for (const operation of caseless) rows.push([operation, []]);
  byId("operation-count").textContent = grouped(rows.length);
  const chosen = choice().in;
  showRows(rows, rows.findIndex(([operation]) => operation.name === chosen));
  byId("rows").querySelector("button")?.setAttribute("tabindex", "0");
}

/** @param {string} key */
export function markInMap(key) {
  for (const button of byId("rows").querySelectorAll("button")) button.ariaPressed = String(button.dataset.key === key);
}

/** @param {string} name @param {string} column */
export const keyInMap = (name, column) => `${name} ${column}`;

/**
 * A button that narrows the list to an operation, or to one strategy of it.
 * @param {HTMLElement} button
 * @param {string} name
 * @param {string} column
 */
function chooser(button, name, column) {
  button.tabIndex = -1;
  button.dataset.key = keyInMap(name, column);
  button.addEventListener("click", ({ detail: clicks }) => {
    const now = choice();
    const again = now.in === name && now.column === column;
    go({ ...now, in: again ? "" : name, column: again ? "" : column, case: "" });
    // On a phone the list is below the map. The keyboard stays where it is.
    if (clicks && !again) byId("cases-title").scrollIntoView({ block: "nearest" });
  });
  return button;
}

/**
 * A cell's class, sign and meaning. Only a cell with no open case at all may look done.
 * @param {Operation} operation
 * @param {string} strategy
 * @param {Case[]} within Its cases that the filters let through.
 * @returns {[string, string, string]}
 */
function standing(operation, strategy, within) {
  const open = within.filter(isOpen);
  if (open.length) {
    const worst = SEVERITIES.find((severity) => open.some((entry) => entry.severity === severity)) ?? "";
    const failed = open.some((entry) => entry.status === "failed");
    return [failed ? "failed" : worst, String(open.length), count(open.length, "open case")];
  }
  if (operation.open.includes(strategy)) return ["hidden", "·", "open cases that the filter hides"];
  const all = operation.cases.filter((entry) => entry.strategy === strategy);
  if (!all.length) return ["none", "", "no case"];
  return all.every((entry) => entry.status === "met") ? ["met", "✓", "all met"] : ["waived", "–", "met or waived"];
}

/** @param {[Operation, Case[]]} row */
function drawRow([operation, own]) {
  const { name, routes } = operation;
  const cells = strategies.map(([strategy]) => {
    const [className, sign, meaning] = standing(operation, strategy, own.filter((entry) => entry.strategy === strategy));
    const title = `${name}, ${spaced(strategy)}: ${meaning}`;
    const button = Object.assign(make("button", className, sign), { title, ariaLabel: title });
    return make("td", "", chooser(button, name, strategy));
  });
  const note = [routes[0], operation.cases.length ? "" : "implies no case"].filter(Boolean).join(", ");
  const label = make("button", "", wrapped(name, "name"), wrapped(note, "faint"));
  return make("tr", "", Object.assign(make("th", "", chooser(label, name, "")), { scope: "row" }), ...cells);
}

/** The heat map is one stop for Tab, and the arrow keys move within it. @param {KeyboardEvent} event */
function moveInMap(event) {
  const cell = /** @type {HTMLElement} */ (event.target).closest("td, th");
  const row = cell?.parentElement;
  if (!(cell instanceof HTMLTableCellElement) || !row) return;
  const next = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: row.previousElementSibling?.children[cell.cellIndex],
    ArrowDown: row.nextElementSibling?.children[cell.cellIndex],
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
