import { html, raw } from "hono/html";
import { packageFacts } from "../../core/built-file.ts";
import { counted, lasting, thousands } from "../../core/words.ts";
import { clockFor, INCOMPLETE, SPELLINGS, scoreText, signed, UNUSUAL_ONLY } from "../../view/formats.ts";
import { gapsOf } from "../../view/gaps.ts";
import { type Html, PAPER_STYLE, paperTable } from "../../view/paper.ts";
import { filesOf } from "../import/part-files.ts";
import type { ReviewService } from "../review-service.ts";

const MOST_COLUMNS = 3;

function section(title: string, header: readonly string[], rows: readonly (readonly unknown[])[]): Html | "" {
  return rows.length ? html`<h2>${title}</h2>${paperTable(header, rows)}` : "";
}

/** One case for the audit file, as a page that needs nothing else. */
export function caseReport(service: ReviewService, id: string): Html {
  const { view, history, label, disputed, model, inLog, eventsSince } = service.caseDetailOf(id);
  const { events, assessment } = view;
  const { decision } = service.decisionLog.standingOf(id);
  const [clock, utc] = [clockFor(view.zone, events, SPELLINGS.seconds), SPELLINGS.seconds];
  const reasons = assessment?.reasons ?? [];
  const marks = events.map((): number[] => []);
  for (const [at, reason] of reasons.entries()) for (const position of reason.events) marks[position - 1]?.push(at + 1);
  const parts = new Set([...service.store.partsOf(decision?.edition ?? 0), ...(inLog ? service.store.partsOf() : [])]);
  const caveat = eventsSince
    ? `The case has gained ${counted(eventsSince, "event")} since this decision.`
    : !inLog &&
      !events.length &&
      (decision?.events === undefined
        ? "The log has no case with this id."
        : "The log has changed since, and no longer has this case. Its events are in the file named under Sources.");
  // Paper has room for a few columns only.
  const columns = view.columns.length > MOST_COLUMNS ? ["Values"] : view.columns;
  const cellsOf = (values: readonly string[]): readonly string[] =>
    columns === view.columns
      ? values
      : [values.flatMap((value, at) => (value ? `${view.columns[at]}: ${value}` : [])).join("; ")];
  const eventRow = (at: number): unknown[] => {
    const [{ time, activity, values }, before] = [events[at], events[at - 1]?.time ?? null];
    const wait = time === null || before === null ? "" : lasting(time - before);
    return [at + 1, clock.text(events[at]), wait, activity, ...cellsOf(values), marks[at].join(", ")];
  };
  const gaps = gapsOf(view);
  const gapRows = (at: number): unknown[][] =>
    (gaps.get(at) ?? []).map((step) => [
      ...["", "", ""],
      html`<em class="gap">Missing: ${step.activity}</em>`,
      ...columns.map(() => ""),
      step.reasons.map((reason) => reason + 1).join(", "),
    ]);
  const versions = new Set(
    [decision?.model, model].flatMap((version) => service.store.rounds[(version ?? 0) - 1] ?? []),
  );
  const decided =
    label && decision
      ? html`<strong>Decision: ${label}.</strong> ${decision.source === "import" ? `Imported from ${decision.note}` : "Given"} by
          ${decision.reviewer} on ${utc(Date.parse(decision.at))} UTC. ${disputed ? "Reviewers disagree on this case." : ""}`
      : html`<strong>No decision yet.</strong>`;
  const scored =
    assessment &&
    html`<p>${model ? `Model ${model}` : "The monitor"} scores this case ${scoreText(assessment.score)}, and flags cases from
      ${scoreText(assessment.threshold)}. ${assessment.unusualOnly ? UNUSUAL_ONLY : "A score is a reason to look, not proof."} The history has the score at the time of each decision.
      ${assessment.incomplete ? INCOMPLETE : ""}</p>`;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Case ${id}</title><style>${raw(PAPER_STYLE)}</style></head><body>
<h1>Case ${id}</h1>
<p>Made by offpath ${packageFacts().version} on ${utc(Date.now())} UTC.</p>
<p class="decision">${decided} ${caveat}</p>
${scored}
${section(
  "Reasons",
  ["No.", "Log-odds", "What the model saw"],
  reasons.map(({ contribution, text }, at) => [at + 1, signed(contribution), text]),
)}
${section(
  "Attributes",
  ["Name", "This case", "Typical"],
  view.facts.map(({ name, value, typical, unusual }) => [name, value, typical + (unusual ? " (unusual)" : "")]),
)}
${section(
  events.length < view.length ? `The first ${thousands(events.length)} of ${thousands(view.length)} events` : "Events",
  ["No.", `Time (${clock.name})`, "Wait", "Activity", ...columns, "Reasons"],
  [...events.flatMap((_, at) => [...gapRows(at), eventRow(at)]), ...gapRows(events.length)],
)}
${section(
  "History",
  ["Entry", "Time (UTC)", "Who", "Action", "Model", "Score", "Note"],
  history.map((entry) => [
    ...[entry.id, utc(Date.parse(entry.at)), entry.reviewer],
    `${entry.action}${entry.undoes ? ` of ${entry.undoes}` : ""}${entry.undone ? " (undone)" : ""}`,
    ...[entry.model, entry.score === undefined ? "" : scoreText(entry.score), entry.note],
  ]),
)}
${section(
  "Sources",
  ["What", "SHA-256"],
  [
    ...filesOf([...parts]).map(({ name, sha256, role }) => [
      `${role === "log" ? "Log" : "Table"} ${name}`,
      html`<code>${sha256}</code>`,
    ]),
    ...[...versions].map(({ version, sha256 }) => [`Model ${version}`, html`<code>${sha256}</code>`]),
  ],
)}
</body></html>`;
}
