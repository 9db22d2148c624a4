import type { ContextChoices } from "../context/settings.ts";
import type { Message } from "../core/messages.ts";
import { counted, thousands } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { type ControlResult, parseControls, runControls } from "../rules/controls/controls.ts";
import { type Group, idOf } from "./group.ts";

const MERIT = { least: 3, forSize: 0.3 };

/** Runs the text of a controls file on a log. Each control gives a group, whether it is kept, broken or cannot be tested. */
export function controlGroups(
  log: EventLog,
  text: string | undefined,
  options: ContextChoices & { readonly closedBy?: readonly string[] } = {},
): { groups: Group[]; notices: Message[] } {
  if (text === undefined) return { groups: [], notices: [] };
  const { results, notices } = runControls(log, parseControls(text), options);
  return { groups: results.map((result) => groupOf(log, result)), notices };
}

export function controlId(name: string): string {
  return idOf("control", name.toLowerCase());
}

function groupOf(log: EventLog, result: ControlResult): Group {
  const { name, rule, population, cases, positions, problem, undecided } = result;
  return {
    id: controlId(name),
    source: "control",
    kind: "control",
    title: name,
    habit: `The control applies to ${counted(population, "case")}${undecided ? `, and the log cannot tell for ${thousands(undecided)} more` : ""}.`,
    population,
    rule,
    problem,
    alsoBreaks: [],
    cases,
    positions,
    merit: MERIT.least + MERIT.forSize * Math.log1p(cases.length),
    activities: decidingActivity(log, result),
    evidenceAt(member) {
      const relatedCases = result.relatedCases?.[member].map((other) => log.caseIds[other]) ?? [];
      return {
        text: relatedCases.length ? `${name}, with ${relatedCases.join(", ")}` : name,
        events: positions[member] ? [positions[member]] : [],
        relatedCases,
      };
    },
  };
}

/** The activity at which all of the cases broke the control, if there is one. */
function decidingActivity({ activity, caseStart }: EventLog, { cases, positions }: ControlResult): string[] {
  const codes = new Set(
    cases.map((one, at) => (positions[at] ? activity.codes[caseStart[one] + positions[at] - 1] : 0)),
  );
  return codes.size === 1 && !codes.has(0) ? [...codes].map((code) => activity.texts[code]) : [];
}
