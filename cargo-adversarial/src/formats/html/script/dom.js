// Small parts of the page. The user's text only ever becomes text nodes.

/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");
/** @param {number} number @param {string} thing */
export const count = (number, thing) => `${grouped(number)} ${thing}${number === 1 ? "" : "s"}`;
/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/**
 * @param {string} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} words Text in which backticks mark code. */
export const prose = (words) => words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));

/** A name that breaks between its parts, and is never cut. @param {string} name @param {string} [className] */
export const wrapped = (name, className = "") =>
  make("code", className, ...name.split(/(?<=\/|::|_)/).flatMap((part) => [part, make("wbr", "")]));

/** @param {string} className @param {string} [label] */
export const badge = (className, label = className) => make("span", `badge ${className}`, label);

/** Named parts, without the empty ones. @param {[string, Child[]][]} parts */
export function definitions(parts) {
  const known = parts.filter(([, content]) => content.length);
  return make("dl", "", ...known.flatMap(([name, content]) => [make("dt", "", name), make("dd", "", ...content)]));
}

/** Text with a button that copies it. @param {string} command */
export function copier(command) {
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

/**
 * Makes a list show its items a page at a time, which keeps it quick at any size. Gives the
 * function that sets them, and draws at least as far as an index.
 * @template T
 * @param {HTMLElement} list
 * @param {HTMLElement} more The button that asks for the next page.
 * @param {(item: T) => HTMLElement} draw
 */
export function paged(list, more, draw, size = 50) {
  /** @type {T[]} */
  let items = [];
  /** @param {number} to */
  const extend = (to) => {
    const page = items.slice(list.childElementCount, to).map(draw);
    for (const element of page) list.append(element);
    more.hidden = to >= items.length;
    more.textContent = `Show more (${grouped(items.length - to)} left)`;
    return /** @type {HTMLElement | undefined} */ (page[0]?.querySelector("summary, button, a"));
  };
  more.addEventListener("click", () => extend(list.childElementCount + 50)?.focus());
  return (/** @type {T[]} */ next, through = 0) => {
    items = next;
    list.replaceChildren();
    list.closest(".pane")?.scrollTo(0, 0);
    extend(Math.max(size, through + 1));
  };
}

/**
 * A list that starts with its first few items.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @param {number} size
 */
export function shortList(items, draw, size) {
  const [list, more] = [make("ol", "list"), make("button", "more")];
  paged(list, more, draw, size)(items);
  return make("div", "card flush", list, more);
}
