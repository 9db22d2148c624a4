import { html } from "hono/html";
import { counted, cut } from "../../core/words.ts";
import { shownName } from "../../log/column-names.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { viewOf } from "../../view/case-view.ts";
import { clockFor } from "../../view/formats.ts";
import type { Html } from "../../view/paper.ts";
import type { CaseView } from "../../view/schema.ts";
import type { FindingCase } from "../finding.ts";
import type { ShownFinding } from "./contents.ts";
import { mostTelling } from "./html-tables.ts";

/** So much of a case fits a third of a sheet of paper. */
const MOST = { events: 12, values: 4, facts: 8, characters: 60, sentence: 300 };

/** Two cases of a finding, or one and the case that it is related to, beside the typical case. */
export function timelines(log: EventLog, finding: ShownFinding): Html | "" {
  const [first, second] = mostTelling(finding, 2);
  if (!first) return "";
  const [related] = first.relatedCases;
  const shown = [
    timeline(log, "Example", first.case, first),
    related === undefined ? timeline(log, "Example", second?.case, second) : timeline(log, "Related case", related),
    timeline(log, "Typical case", finding.typicalCase),
  ];
  return html`<div class="timelines">${shown}</div>`;
}

function short(text: string): string {
  return cut(text, MOST.characters);
}

/** The places of the events to show: in a long case, those nearest to the marks. */
function placesShown({ events }: CaseView, marks: readonly number[]): number[] {
  const anchors = marks.length ? [...marks.slice(0, 3), ...marks.slice(-3)] : [0, events.length - 1];
  const distances = events.map((_, at) => Math.min(...anchors.map((anchor) => Math.abs(at - anchor))));
  return [...events.keys()]
    .sort((a, b) => distances[a] - distances[b])
    .slice(0, MOST.events)
    .sort((a, b) => a - b);
}

function timeline(log: EventLog, role: string, id?: string, breach?: FindingCase): Html | "" {
  const caseIndex = id === undefined ? undefined : casePlaces(log).get(id);
  if (caseIndex === undefined) return "";
  const view = viewOf(log, caseIndex, { attribute: () => undefined });
  const marks = (breach?.events ?? []).map((position) => position - 1);
  const gapAt = breach?.gap ? breach.gap.before - 1 : -1;
  const places = placesShown(view, gapAt < 0 ? marks : [gapAt, ...marks]);
  const clock = clockFor(view.zone, view.events);
  const gap = html`<li class="missing"><em class="gap">Missing: ${short(breach?.gap?.activity ?? "")}</em></li>`;
  const skipped = (count: number): Html | "" =>
    count > 0 ? html`<li class="skipped">${counted(count, "event")} not shown</li>` : "";
  const names = view.columns.map((name) => short(shownName(log, name)));
  const items = places.map((at, place) => {
    const { activity, values } = view.events[at];
    const isNews = (column: number): boolean =>
      !place || values[column] !== view.events[places[place - 1]].values[column];
    const given = view.columns.flatMap((name, column) => {
      if (!values[column]) return [];
      if (name === log.layout.resourceColumn) return short(values[column]);
      return isNews(column) || marks.includes(at) ? `${names[column]} ${short(values[column])}` : [];
    });
    const details = [clock.text(view.events[at]), ...given.slice(0, MOST.values)].filter(Boolean).join(" · ");
    return html`${skipped(at - (places[place - 1] ?? -1) - 1)}${at === gapAt ? gap : ""}<li class="${marks.includes(at) ? "marked" : "event"}"><span>${at + 1}. ${short(activity)}</span><small>${details}</small></li>`;
  });
  const next = (places.at(-1) ?? -1) + 1;
  const facts = view.facts.slice(-MOST.facts).map(({ name, value }) => `${short(name)}: ${short(value)}`);
  return html`<figure><figcaption><strong>${role} ${short(view.case)}</strong>${breach?.label ? `, labelled ${breach.label}` : ""}</figcaption>
<ol>${items}${skipped(view.length - next)}${gapAt >= next ? gap : ""}</ol>
${breach ? html`<p>${cut(breach.text, MOST.sentence)}</p>` : ""}<small>${facts.join(" · ")}</small></figure>`;
}
