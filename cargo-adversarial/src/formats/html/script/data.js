// The report's data. `data.rs` has the same types, and decides every order.

import { byId } from "./dom.js";

/** @typedef {"failed" | "not_assessed" | "waived" | "met"} Status */
/** @typedef {"critical" | "high" | "medium" | "low"} Severity */
/** @typedef {"failed" | "lost_test" | "new" | "known_failure" | "unproved" | "open" | "minor" | "settled"} Urgency */
/**
 * @typedef {object} CaseData
 * @property {string} id
 * @property {number} rank Its place in the order.
 * @property {Status} status
 * @property {Urgency} urgency
 * @property {Severity} severity
 * @property {string} class
 * @property {string} strategy
 * @property {number} input An index into `texts`, as are the next four.
 * @property {number} expectation
 * @property {number} rationale
 * @property {number[]} steps
 * @property {number} applies
 * @property {string[]} [remarks]
 * @property {string[]} [keywords]
 * @property {string} [gap] The shared gap that it is part of.
 * @property {boolean} [stub] Whether a stub can be written for it.
 * @property {boolean} [baselined]
 */
/**
 * @typedef {object} Operation
 * @property {string} name
 * @property {string} path
 * @property {string} package
 * @property {string[]} routes
 * @property {string} place
 * @property {string} source
 * @property {string[]} open The strategies with open cases, also those that the report leaves out.
 * @property {CaseData[]} cases
 */
/** @typedef {CaseData & {operation: Operation, words: string}} Case */
/**
 * @typedef {object} Task
 * @property {string} name
 * @property {Urgency} urgency
 * @property {Severity} severity
 * @property {boolean} shared
 * @property {string | null} route
 * @property {string} reason
 * @property {string} first The id of the case that stands for it.
 */
/** @typedef {{actor: string, curl: string, answer: string}} Shown */
/**
 * @typedef {object} Finding
 * @property {string} title
 * @property {Severity} severity
 * @property {string[]} cases
 * @property {Shown[]} requests
 * @property {string} reason
 * @property {string[]} log
 * @property {{file: string, line: number} | null} panic
 * @property {boolean} known
 */
/** @typedef {{title: string, severity: Severity, cases: string[], table: string, yes: string, no: string}} Question */
/** @typedef {{operation: string, route: string, cases: number, answer: string, help: string}} Unreached */
/**
 * @typedef {object} Run
 * @property {{operations: number, reached: number, passed: number, failed: number, requests: number, stopped: string | null}} run
 * @property {Finding[]} findings
 * @property {Question[]} questions
 * @property {Unreached[]} unreached
 * @property {string[]} fixed
 */
/** @typedef {"operations" | "cases" | Status | "met_in_other_languages" | "baselined"} Total */
/**
 * @typedef {object} Data
 * @property {string[]} packages
 * @property {string | null} scope What the report leaves out.
 * @property {Record<Total, number>} summary
 * @property {string | null} verdict
 * @property {boolean} holds
 * @property {string} problems
 * @property {string} program What each command starts with.
 * @property {[string, string][]} next Commands, and what they are for.
 * @property {Run | null} run
 * @property {Task[]} tasks
 * @property {[string, string][]} strategies Names, and what they mean.
 * @property {Operation[]} operations
 * @property {string[]} texts
 */

export const SEVERITIES = ["critical", "high", "medium", "low"];

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");
/** @param {number} index */
export const text = (index) => data.texts[index] ?? "";
/** @param {CaseData} entry */
export const isOpen = (entry) => entry.status === "failed" || entry.status === "not_assessed";
/** What the search sees of an operation. @param {Operation} operation */
export const wordsOf = (operation) =>
  [operation.path, operation.package, operation.place, ...operation.routes].join(" ").toLowerCase();

/** @type {Case[]} Every case, in order. */
export const cases = data.operations
  .flatMap((operation) =>
    operation.cases.map((entry) => {
      const words = [entry.id, entry.gap, text(entry.input), ...(entry.keywords ?? [])].join(" ").toLowerCase();
      return Object.assign(entry, { operation, words: `${words} ${wordsOf(operation)}` });
    }),
  )
  .toSorted((a, b) => a.rank - b.rank);

export const strategies = data.strategies.filter(([name]) => cases.some((entry) => entry.strategy === name));
