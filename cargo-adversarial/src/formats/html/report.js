// The report's filters, heat map and list. The user's text only ever becomes text nodes.

/** @typedef {"failed" | "not_assessed" | "waived" | "met"} Status */
/** @typedef {"critical" | "high" | "medium" | "low"} Severity */
/**
 * @typedef {object} CaseData
 * @property {string} id
 * @property {Status} status
 * @property {Severity} severity
 * @property {string} class
 * @property {string} strategy
 * @property {number} input An index into `texts`, as are the next two.
 * @property {number} expectation
 * @property {number} rationale
 * @property {string[]} [remarks]
 * @property {string} [field]
 * @property {string} [stub]
 */
/** @typedef {{name: string, routes: string[], place: string, source: string, cases: CaseData[]}} Operation */
/** @typedef {CaseData & {operation: Operation, words: string, rank: number}} Case */
/** @typedef {"operations" | "cases" | Status | "met_in_other_languages" | "baselined"} Total */
/**
 * @typedef {object} Data
 * @property {string[]} packages
 * @property {Record<Total, number>} summary
 * @property {string | null} verdict
 * @property {boolean} holds
 * @property {string} problems
 * @property {string[]} strategies
 * @property {Operation[]} operations
 * @property {string[]} texts
 */

/** Rows are drawn this many at a time, which keeps the page quick at any size. */
const PAGE = 50;
const STATUSES = ["failed", "not_assessed", "waived", "met"];
const SEVERITIES = ["critical", "high", "medium", "low"];
const CLASSES = ["abuse", "misuse", "edge"];
/** @type {Record<string, string>} What a cell with no open case shows. */
const CLOSED = { met: "✓", waived: "–" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");
/** @param {string} name */
const spaced = (name) => name.replaceAll("_", " ");
/** @param {Case} it */
const isOpen = (it) => it.status === "failed" || it.status === "not_assessed";

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} words Text in which backticks mark code. */
const prose = (words) => words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
/** @param {number} index */
const text = (index) => data.texts[index] ?? "";
/** @param {CaseData} it */
const rank = (it) =>
  STATUSES.indexOf(it.status) * 100 + SEVERITIES.indexOf(it.severity) * 10 + CLASSES.indexOf(it.class);

/** @type {Case[]} Every case, the worst first. */
const cases = data.operations
  .flatMap((operation) =>
    operation.cases.map((it) => {
      const words = [it.id, it.field, text(it.input), operation.place, ...operation.routes];
      return Object.assign(it, { operation, words: words.join(" ").toLowerCase(), rank: rank(it) });
    }),
  )
  .toSorted((a, b) => a.rank - b.rank);
const strategies = data.strategies.filter((name) => cases.some((it) => it.strategy === name));

/** The cases that the filters let through. */
let found = cases;
/** @type {{button: HTMLElement, cases: Case[], name: string} | null} The chosen cell or row. */
let chosen = null;

function drawHead() {
  const { summary } = data;
  const abroad = summary.met_in_other_languages;
  const grave = cases.filter((it) => isOpen(it) && SEVERITIES.indexOf(it.severity) < 2).length;
  /** @type {[string, number, string, boolean][]} Label, number, class, and whether 0 is shown. */
  const totals = [
    ["Operations", summary.operations, "", true],
    ["Implied cases", summary.cases, "", true],
    ["Met", summary.met - abroad, "met", true],
    ["Claimed in other languages", abroad, "", false],
    ["Failed", summary.failed, "failed", false],
    ["Waived", summary.waived, "", false],
    ["Not assessed", summary.not_assessed, "", true],
    ["Open at high or above", grave, "high", true],
    ["In the baseline", summary.baselined, "", false],
  ];
  for (const [label, number, className, always] of totals) {
    const card = make("div", "card", make("dt", "", label), make("dd", className, grouped(number)));
    if (always || number > 0) byId("totals").append(card);
  }
  byId("packages").textContent = data.packages.join(", ");
  byId("verdict").textContent = data.verdict;
  byId("verdict").className = data.holds ? "good" : "bad";
  byId("problem-text").textContent = data.problems.trimEnd();
  byId("problems").hidden = !data.problems;
  byId("problems").toggleAttribute("open", /^error/m.test(data.problems));
  for (const name of strategies) {
    byId("strategy").append(new Option(spaced(name), name));
    byId("strategies").append(make("th", "", make("span", "", spaced(name))));
  }
}

/**
 * Makes a list show its items a page at a time. Gives the function that sets them.
 * @template T
 * @param {string} list
 * @param {string} more The button that asks for the next page.
 * @param {(item: T) => HTMLElement} draw
 */
function paged(list, more, draw) {
  /** @type {T[]} */
  let items = [];
  const extend = () => {
    const from = byId(list).childElementCount;
    const page = items.slice(from, from + PAGE).map(draw);
    byId(list).append(...page);
    byId(more).hidden = from + PAGE >= items.length;
    return /** @type {HTMLElement | undefined} */ (page[0]?.querySelector("summary, button"));
  };
  byId(more).addEventListener("click", () => extend()?.focus());
  return (/** @type {T[]} */ next) => {
    items = next;
    byId(list).replaceChildren();
    byId(list).closest(".pane")?.scrollTo(0, 0);
    extend();
  };
}

const showRows = paged("rows", "more-rows", drawRow);
const showCases = paged("cases", "more-cases", drawCase);

/**
 * A button of the heat map, which narrows the list to these cases.
 * @param {string} className
 * @param {string} label
 * @param {string} name
 * @param {Case[]} within
 */
function chooser(className, label, name, within) {
  const button = make("button", className, label);
  button.tabIndex = -1;
  button.title = `${name}: ${within.filter(isOpen).length} of ${within.length} open`;
  button.ariaLabel = button.title;
  button.addEventListener("click", () => {
    chosen?.button.removeAttribute("aria-pressed");
    chosen = chosen?.button === button || !within.length ? null : { button, cases: within, name };
    chosen?.button.setAttribute("aria-pressed", "true");
    drawCases();
  });
  return button;
}

/** @param {[Operation, Case[]]} row */
function drawRow([{ name }, own]) {
  const cells = strategies.map((strategy) => {
    const within = own.filter((it) => it.strategy === strategy);
    const [worst] = within;
    const open = within.filter(isOpen).length;
    const className = worst?.status === "not_assessed" ? worst.severity : (worst?.status ?? "none");
    const label = open ? String(open) : (CLOSED[className] ?? "");
    return make("td", "", chooser(className, label, `${name}, ${spaced(strategy)}`, within));
  });
  return make("tr", "", make("th", "", chooser("", name, name, own)), ...cells);
}

/** @param {string} command */
function copier(command) {
  const shown = make("pre", "", command);
  const button = make("button", "", "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page served without TLS has no clipboard.
      getSelection()?.selectAllChildren(shown);
      button.textContent = "Selected";
    }
  });
  return make("div", "command", shown, button);
}

/** @param {Case} it */
function drawDetails(it) {
  const { place, routes, source } = it.operation;
  /** @type {[string, (Node | string)[]][]} */
  const facts = [
    ["Expect", prose(text(it.expectation))],
    ["Why", prose(text(it.rationale))],
    ["Source", [...[place, ...routes].map((line) => make("div", "", make("code", "", line))), make("pre", "", source)]],
    ["Tests", it.remarks?.map((line) => make("div", "", ...prose(line))) ?? ["None claims it."]],
    ["Stub", it.stub ? [copier(`cargo adversarial stub ${it.stub}`)] : []],
  ];
  const known = facts.filter(([, content]) => content.length);
  return make("dl", "", ...known.flatMap(([name, content]) => [make("dt", "", name), make("dd", "", ...content)]));
}

/** @param {Case} it */
function drawCase(it) {
  const summary = make(
    "summary",
    "",
    make("span", `badge ${it.severity}`, it.severity),
    make("code", "", ...it.id.split(/(?<=\/|::)/).flatMap((part) => [part, make("wbr", "")])),
    make("span", `status ${it.status}`, spaced(it.status).toUpperCase()),
    make("span", "input faint", `${it.class} · ${text(it.input)}`),
  );
  const details = make("details", "", summary);
  details.addEventListener("toggle", () => details.append(drawDetails(it)), { once: true });
  return details;
}

function drawCases() {
  const shown = chosen?.cases ?? found;
  const of = chosen ? `in ${chosen.name}` : `of ${grouped(cases.length)}`;
  byId("case-count").textContent = `${grouped(shown.length)} ${of}`;
  byId("empty").hidden = shown.length > 0;
  byId("empty").textContent = data.summary.operations
    ? "No case matches."
    : "NOT ASSESSED: no operations were found.";
  showCases(shown);
  byId("cases").firstElementChild?.toggleAttribute("open", true);
}

/**
 * Orders operations by their worst case, then their second worst, and so on.
 * @param {Case[]} a
 * @param {Case[]} b
 */
function worseFirst(a, b) {
  for (const [at, it] of a.entries()) {
    const other = b[at];
    if (!other) break;
    if (it.rank !== other.rank) return it.rank - other.rank;
  }
  return b.length - a.length;
}

function applyFilters() {
  const words = field("search").value.toLowerCase().split(/\s+/);
  const least = SEVERITIES.indexOf(field("severity").value || "low");
  const exact = /** @type {const} */ (["status", "class", "strategy"]).filter((key) => field(key).value);
  const wanted = exact.map((key) => field(key).value);
  found = cases.filter(
    (it) =>
      SEVERITIES.indexOf(it.severity) <= least &&
      exact.every((key, at) => it[key] === wanted[at]) &&
      words.every((word) => it.words.includes(word)),
  );
  chosen = null;
  const rows = [...Map.groupBy(found, (it) => it.operation)].toSorted(([, a], [, b]) => worseFirst(a, b));
  byId("operation-count").textContent = grouped(rows.length);
  showRows(rows);
  byId("rows").querySelector("button")?.setAttribute("tabindex", "0");
  drawCases();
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
  if (next) event.preventDefault();
  next?.querySelector("button")?.focus();
}

function clear() {
  /** @type {HTMLFormElement} */ (byId("filters")).reset();
  applyFilters();
}

byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", clear);
byId("rows").addEventListener("keydown", moveInMap);
byId("rows").addEventListener("focusin", ({ target }) => {
  byId("rows").querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  /** @type {HTMLElement} */ (target).tabIndex = 0;
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clear();
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});
drawHead();
applyFilters();
