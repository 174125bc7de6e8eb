// The top of the page: the totals, the verdict, and what to do first.

import { link } from "./address.js";
import { cases, data } from "./data.js";
import { badge, byId, copier, grouped, make, prose, shortList, wrapped } from "./dom.js";

/** @import { Task, Urgency } from "./data.js" */

/** @type {Record<Urgency, string>} */
const HEADINGS = {
  failed: "Failed",
  lost_test: "Lost their test",
  new: "New gaps",
  known_failure: "Failed, and in the baseline",
  unproved: "Claims that a run did not bear out",
  open: "Most worth an hour",
  minor: "Lesser gaps, which fail no gate",
  settled: "",
};

export function drawHead() {
  byId("packages").textContent = data.packages.join(", ");
  byId("verdict").textContent = data.verdict;
  byId("verdict").className = data.holds ? "good" : "bad";
  byId("scope").append(...prose(data.scope ?? ""));
  byId("scope").hidden = !data.scope;
  byId("problem-text").textContent = data.problems.trimEnd();
  byId("problems").hidden = !data.problems;
  byId("problems").toggleAttribute("open", /^error/m.test(data.problems));
  drawTotals();
  drawTasks();
  for (const [command, why] of data.next) byId("commands").append(make("li", "", copier(command), make("span", "faint", why)));
  byId("next").hidden = !data.next.length;
}

function drawTotals() {
  const { summary } = data;
  const abroad = summary.met_in_other_languages;
  /** @type {[string, number, string, boolean][]} Label, number, class, and whether 0 is shown. */
  const totals = [
    ["Operations", summary.operations, "", true],
    ["Implied cases", summary.cases, "", true],
    ["Met", summary.met - abroad, "met", true],
    ["Claimed in other languages", abroad, "", false],
    ["Failed", summary.failed, "failed", false],
    ["New gaps", cases.filter((entry) => entry.urgency === "new").length, "new", false],
    ["Waived", summary.waived, "", false],
    ["Not assessed", summary.not_assessed, "", true],
    ["In the baseline", summary.baselined, "", false],
  ];
  for (const [label, number, className, always] of totals) {
    const card = make("div", "card", make("dt", "", label), make("dd", className, grouped(number)));
    if (always || number > 0) byId("totals").append(card);
  }
}

function drawTasks() {
  let size = 5;
  for (const [urgency, tasks] of Map.groupBy(data.tasks, (task) => task.urgency)) {
    const lists = make("div", "columns");
    for (const [shared, alike] of Map.groupBy(tasks, (task) => task.shared)) {
      const list = shortList(alike, drawTask, size);
      if (shared) list.prepend(make("h3", "faint", "Shared gaps. One table-driven test closes each."));
      lists.append(list);
    }
    byId("tasks").append(make("h2", urgency === "failed" ? "bad" : "", HEADINGS[urgency]), lists);
    size = 3;
  }
}

/** @param {Task} task */
function drawTask(task) {
  const name = link({ in: task.name, case: task.first }, wrapped(task.name, "name"));
  const title = make("div", "", name, " ", wrapped(task.route ?? "", "faint"));
  return make("li", "row", badge(task.severity), title, make("div", "about faint", task.reason));
}
