import { lasting, thousands } from "../core/words.ts";
import { type Explaining, explainCase } from "../explain/explain.ts";
import { shownName } from "../log/column-names.ts";
import { type Attribute, caseLength, caseTimes, codesInCase, type EventLog, lastCode } from "../log/log.ts";
import type { Norms, Usual } from "../normality/profiles/usual.ts";
import { usualText } from "../normality/wording.ts";
import type { Assessment, CaseView, Fact, ViewedEvent } from "./schema.ts";

const MOST_EVENTS = 20_000;
const MOST_CELLS = 400_000;
const ROOMY_COLUMNS = 4;
const REASONS = 6;
/** Nearly every step surprises a little. A reason is shown from these log-odds, and this share of the strongest. */
const SLIGHT = { logOdds: 0.1, share: 0.05 };

export function viewOf(log: EventLog, caseIndex: number, norms: Norms, explaining?: Explaining): CaseView {
  const length = caseLength(log, caseIndex);
  const first = log.caseStart[caseIndex];
  const given = log.attributes.filter((attribute) => lastCode(log, attribute, caseIndex));
  const isResource = ({ name }: Attribute): number => Number(name === log.layout.resourceColumn);
  const varies = ({ codes }: Attribute): boolean =>
    codes.subarray(first, first + length).some((code) => code !== codes[first]);
  const filled = (attribute: Attribute): number => codesInCase(log, attribute, caseIndex).filter(Boolean).length;
  const candidates = given.filter((attribute) => !attribute.perCase && (isResource(attribute) || varies(attribute)));
  // In a crowd of columns, a value that only one event gives reads better among the attributes.
  const columns = candidates
    .filter((attribute) => candidates.length <= ROOMY_COLUMNS || filled(attribute) > 1)
    .sort((a, b) => isResource(b) - isResource(a));
  const shown = Math.min(length, MOST_EVENTS, Math.floor(MOST_CELLS / columns.length));
  const events = Array.from({ length: shown }, (_, at): ViewedEvent => {
    const event = first + at;
    return {
      activity: log.activity.texts[log.activity.codes[event]],
      time: Number.isNaN(log.time[event]) ? null : log.time[event],
      offset: log.offsets?.[event],
      usualWait: norms.waitBefore?.(log.activity.codes[event]),
      took: log.time[event] - (log.began?.[event] ?? Number.NaN) || undefined,
      values: columns.map(({ texts, codes }) => texts[codes[event]]),
    };
  });

  const fact = (name: string, value: string, usual?: Usual, numberText?: (value: number) => string): Fact => ({
    name,
    value,
    typical: usual ? usualText(usual, numberText) : "",
    unusual: usual?.isRare ?? false,
  });
  const { duration } = caseTimes(log, caseIndex);
  const ends = norms.missingEnds?.(caseIndex);
  const missing = [ends?.beganEarlier && "began before the log", ends?.running && "still running"]
    .filter(Boolean)
    .join(", ");
  const facts = [
    ...(missing ? [fact("incomplete", missing)] : []),
    ...given
      .filter((attribute) => !columns.includes(attribute) || attribute.type === "number" || attribute.level === "case")
      .map((attribute) => {
        const code = lastCode(log, attribute, caseIndex);
        const name = shownName(log, attribute.name);
        const isLast = attribute.level === "event" && columns.includes(attribute);
        return fact(isLast ? `last ${name}` : name, attribute.texts[code], norms.attribute(attribute, code));
      }),
    fact("events", thousands(length), norms.length?.(length), thousands),
    ...(Number.isNaN(duration) ? [] : [fact("duration", lasting(duration), norms.duration?.(duration), lasting)]),
  ];
  return {
    case: log.caseIds[caseIndex],
    zone: log.layout.timeZone ?? "UTC",
    length,
    columns: columns.map(({ name }) => name),
    events,
    facts,
    assessment: explaining && assessmentOf(explaining, caseIndex, length),
  };
}

/** Whether each event of `part` is in `whole` too, in the same order. A missing time matches any. */
export function hasEventsOf(whole: CaseView, part: CaseView): boolean {
  let matched = 0;
  for (const { activity, time } of whole.events) {
    const wanted = part.events[matched];
    if (wanted?.activity === activity && (wanted.time === null || time === null || wanted.time === time)) matched++;
  }
  return matched === part.events.length && whole.length >= part.length;
}

function assessmentOf(explaining: Explaining, caseIndex: number, length: number): Assessment {
  const { score, verdict, baselineScore, reasons } = explainCase(explaining, caseIndex, length, REASONS);
  const { threshold, parts, normality } = explaining.explainer.model;
  const least = normality ? Math.max(SLIGHT.logOdds, SLIGHT.share * Math.abs(reasons[0]?.contribution ?? 0)) : 0;
  const telling = reasons.filter(({ contribution }) => Math.abs(contribution) >= least);
  return {
    score,
    threshold,
    verdict,
    incomplete: !!explaining.open?.[caseIndex] || undefined,
    unusualOnly: !parts.length || undefined,
    baselineScore,
    reasons: telling.map(({ text, contribution, events, gap, relatedCases }) => ({
      text,
      contribution,
      gap,
      relatedCases,
      events: events.map(({ position }) => position),
    })),
  };
}
