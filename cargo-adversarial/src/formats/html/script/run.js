// What a run of the service found: faults, questions, and the operations that it could not reach.

import { link, linkToCase } from "./address.js";
import { badge, byId, copier, count, definitions, grouped, make, prose, shortList, wrapped } from "./dom.js";

/** @import { Finding, Question, Run, Unreached } from "./data.js" */

/** @param {Run} results */
export function drawRun({ run, findings, questions, unreached, fixed }) {
  const section = byId("run");
  section.hidden = false;
  const reach = `The run reached ${grouped(run.reached)} of ${count(run.operations, "operation")}`;
  const outcome = `${count(run.passed, "case")} passed, and ${grouped(run.failed)} failed`;
  section.append(make("p", "", `${reach}, with ${count(run.requests, "request")}. ${outcome}.`));
  if (run.stopped) section.append(make("p", "card bad", ...prose(`It stopped early, so more may be wrong: ${run.stopped}`)));
  /** @template T @param {string} id @param {string} title @param {T[]} items @param {(item: T) => HTMLElement} draw */
  const part = (id, title, items, draw) => {
    const heading = make("h2", "", `${title} `, make("span", "faint", grouped(items.length)));
    if (items.length) section.append(heading, Object.assign(shortList(items, draw, 10), { id }));
  };
  part("findings", "Findings", findings, drawFinding);
  part("questions", "Questions that only you can answer", questions, drawQuestion);
  part("unreached", "Operations that no valid request reached", unreached, drawUnreached);
  part("fixed", "Fixed since the last run", fixed, (id) => make("li", "row", badge("met", "fixed"), linkToCase(id, wrapped(id))));
  section.querySelector("#findings details")?.toggleAttribute("open", true);
}

/** @param {string[]} ids */
const caseLinks = (ids) => ids.map((id) => make("div", "", linkToCase(id, wrapped(id))));

/** @param {HTMLElement} mark @param {import("./dom.js").Child[]} title @param {string} about @param {HTMLElement} body */
function folded(mark, title, about, body) {
  const summary = make("summary", "row", mark, make("div", "", ...title), make("div", "about faint", ...prose(about)));
  return make("li", "", make("details", "", summary, body));
}

/** @param {Finding} finding */
function drawFinding(finding) {
  const requests = finding.requests.map(({ actor, curl, answer }) =>
    make("div", "exchange", make("span", "faint", `As ${actor}`), copier(curl), make("pre", "answer", answer)),
  );
  const body = definitions([
    ["Requests", requests],
    ["Panic", finding.panic ? [wrapped(`${finding.panic.file}:${finding.panic.line}`)] : []],
    ["Log", finding.log.length ? [make("pre", "", finding.log.join("\n"))] : []],
    ["Cases", caseLinks(finding.cases)],
  ]);
  const title = [...prose(finding.title), " ", finding.known ? badge("baselined") : ""];
  return folded(badge(finding.severity), title, finding.reason, body);
}

/** @param {Question} question */
function drawQuestion(question) {
  const body = definitions([
    ["Where", [make("code", "", question.table), " in adversarial.toml"]],
    ["It is right", [copier(question.yes)]],
    ["It is wrong", [copier(question.no)]],
    ["Cases", caseLinks(question.cases)],
  ]);
  const others = question.cases.length > 1 ? `, and ${count(question.cases.length - 1, "more case")}` : "";
  return folded(badge(question.severity), prose(question.title), `\`${question.cases[0]}\`${others}`, body);
}

/** @param {Unreached} unreached */
function drawUnreached({ operation, route, cases, answer, help }) {
  const body = definitions([
    ["May help", help ? [copier(help)] : []],
    ["Cases", [link({ in: operation }, `Those of ${operation}`)]],
  ]);
  const title = [wrapped(operation, "name"), " ", wrapped(route, "faint")];
  return folded(badge("low", count(cases, "case")), title, answer, body);
}
