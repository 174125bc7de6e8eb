// Draws the page from its address, and turns what the reader does into a new address.

import { FILTERS, choice, go } from "./address.js";
import { data, strategies } from "./data.js";
import { byId, spaced } from "./dom.js";
import { filtered } from "./filter.js";
import { drawHead } from "./head.js";
import { drawList } from "./list.js";
import { drawMap, keyInMap, markInMap, prepareMap } from "./map.js";
import { drawRun } from "./run.js";

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** The filters that the map was drawn for. Choosing a cell leaves the map where it is. */
let mapped = "";
/** Whether the search has an entry in the history yet. Its later letters share that entry. */
let typing = false;

/** @param {Event} [event] It is trusted where a link, Back or Forward caused it. */
function drawPage(event) {
  const chosen = choice();
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const followed = event?.isTrusted ?? true;
  for (const key of FILTERS) control(key).value = chosen[key];
  const { found, caseless } = filtered(chosen);
  const filters = JSON.stringify(FILTERS.map((key) => chosen[key]));
  if (followed || filters !== mapped) drawMap(found, caseless);
  mapped = filters;
  markInMap(keyInMap(chosen.in, chosen.column));
  const opened = drawList(found, chosen);

  if (followed && (chosen.in || chosen.case)) {
    byId("rows").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
    byId("cases-title").scrollIntoView();
    (opened ?? byId("cases-title")).focus();
  } else if (!focused.isConnected) {
    const twin = document.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (twin instanceof HTMLElement ? twin : (opened ?? byId("search"))).focus();
  }
  typing &&= !followed;
}

byId("filters").addEventListener("input", ({ target }) => {
  const searching = target === byId("search");
  go(Object.fromEntries(FILTERS.map((key) => [key, control(key).value])), typing && searching);
  typing = searching;
});
byId("search").addEventListener("blur", () => (typing = false));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => go({}));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.preventDefault();
    typing = false;
    go({});
  } else if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});
// A link to where the reader already is changes no address, and must still lead there.
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target).closest("a");
  if (target?.href === location.href) drawPage();
});
addEventListener("hashchange", drawPage);

for (const [name] of strategies) byId("strategy").append(new Option(spaced(name), name));
drawHead();
if (data.run) drawRun(data.run);
prepareMap();
drawPage();
