// The list of cases, each of which opens to what `explain` says of it.

import { choice, link, noteOpenCase } from "./address.js";
import { cases, data, text } from "./data.js";
import { badge, byId, copier, definitions, grouped, make, paged, prose, spaced, wrapped } from "./dom.js";

/** @import { Case } from "./data.js" */
/** @import { Choice } from "./address.js" */

const showCases = paged(byId("cases"), byId("more-cases"), drawCase);

/** Gives the summary of the case that it opens. @param {Case[]} found @param {Choice} chosen */
export function drawList(found, chosen) {
  const shown = found.filter(
    (entry) =>
      (!chosen.in || entry.operation.name === chosen.in || entry.gap === chosen.in) &&
      (!chosen.column || entry.strategy === chosen.column),
  );
  const within = [chosen.in, spaced(chosen.column)].filter(Boolean).join(", ");
  byId("case-count").textContent = `${grouped(shown.length)} ${within ? `in ${within}` : `of ${grouped(cases.length)}`}`;
  byId("widen").replaceChildren(within && link({ ...chosen, in: "", column: "", case: "" }, "Show all"));
  const stubbed = chosen.in && shown.some((entry) => entry.stub);
  byId("stub-all").replaceChildren(stubbed ? copier(`${data.program} stub ${quoted(chosen.in)}`) : "");
  byId("empty").hidden = shown.length > 0;
  byId("empty").textContent = whyEmpty(chosen);

  const open = Math.max(0, shown.findIndex((entry) => entry.id === chosen.case));
  showCases(shown, open);
  const summary = byId("cases").children[open]?.querySelector("summary");
  const entry = shown[open];
  if (summary && entry) {
    summary.after(drawDetails(entry));
    summary.parentElement?.toggleAttribute("open", true);
  }
  return summary;
}

/** The name as one argument for a shell. @param {string} name */
const quoted = (name) => (/^[\w./:@-]+$/.test(name) ? name : `'${name.replaceAll("'", String.raw`'\''`)}'`);

/** @param {Choice} chosen */
function whyEmpty(chosen) {
  if (!data.summary.operations) return "NOT ASSESSED: no operations were found.";
  const operation = data.operations.find(({ name }) => name === chosen.in);
  return operation?.cases.length === 0
    ? `${operation.name}, at ${operation.place}, implies no case: the scan sees no input to get wrong.`
    : "No case matches.";
}

/** @param {Case} entry */
function drawCase(entry) {
  const marks = make("span", "marks");
  if (entry.urgency === "new") marks.append(badge("new"));
  if (entry.urgency === "lost_test") marks.append(badge("new", "lost its test"));
  if (entry.baselined) marks.append(badge("baselined"));
  marks.append(make("span", `status ${entry.status}`, spaced(entry.status).toUpperCase()));
  const about = make("span", "about faint", `${entry.class} · ${text(entry.input)}`);
  const summary = make("summary", "row", badge(entry.severity), wrapped(entry.id), marks, about);
  summary.dataset.key = entry.id;
  const details = make("details", "", summary);
  summary.addEventListener("click", () => {
    if (!summary.nextSibling) summary.after(drawDetails(entry));
    if (!details.hasAttribute("open")) noteOpenCase(entry.id);
    else if (choice().case === entry.id) noteOpenCase("");
  });
  return details;
}

/** @param {Case} entry */
function drawDetails(entry) {
  const { place, routes, source } = entry.operation;
  const steps = entry.steps.map((step) => make("li", "", ...prose(text(step))));
  const remarks = entry.remarks?.map((line) => make("div", "", ...prose(line)));
  return definitions([
    ["Tests", remarks ?? ["None claims it."]],
    ["Expect", prose(text(entry.expectation))],
    ["Why", prose(text(entry.rationale))],
    ["Steps", steps.length ? [make("ol", "steps", ...steps)] : []],
    ["Applies", text(entry.applies) ? prose(text(entry.applies)) : []],
    ["Source", [...[place, ...routes].map((line) => make("div", "", wrapped(line))), make("pre", "", source)]],
    ["Shared", entry.gap ? [link({ in: entry.gap }, wrapped(entry.gap))] : []],
    ["Stub", entry.stub ? [copier(`${data.program} stub ${quoted(entry.id)}`)] : []],
  ]);
}
