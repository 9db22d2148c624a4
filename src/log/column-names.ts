import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { folded, listed, quoted } from "../core/words.ts";
import { type Attribute, bareName, type EventLog, findName } from "./log.ts";

/** What tools and people call each column, without case or punctuation, likeliest first. */
const NAMES = {
  case: `caseconceptname caseid case casekey caseidentifier casenumber caseno casenr casename traceid trace
    processinstanceid processinstance instanceid fallid fall vorgang zaakid dossier`,
  activity: `conceptname activity activityname activityen ocelactivity eventactivity eventname eventtype task taskname activityid event action
    step stepname operation aktivität aktivitaet activiteit activité actividad`,
  time: `timetimestamp completetimestamp endtimestamp completiontime completetime endtime timestamp eventtime
    eventtimestamp oceltimestamp datetime time enddate completedate completiondate end complete eventdate date zeitstempel
    datum zeit tijdstip finishtime finishtimestamp finishedat completedat endedat finishdate finish`,
  start: "starttimestamp starttime startdate timestart start startedat begintime",
  lifecycle: "lifecycletransition lifecycle lifecycleid transition",
  resource: `orgresource resource resourceid resourcename user username userid performer performedby originator
    employee executor operator agent actor doneby changedby worker person bearbeiter benutzer ressource`,
};

export type Role = keyof typeof NAMES;

/** The places of the columns whose names suggest `role`, likeliest first. */
export function columnsNamedFor(role: Role, names: readonly string[]): number[] {
  const spellings = names.map((name) => (name.startsWith("(case) ") ? "" : folded(name)));
  return NAMES[role]
    .split(/\s+/)
    .map((name) => spellings.indexOf(name))
    .filter((column) => column >= 0);
}

/** The place of a column that the user named in an option. */
export function chosenColumn(file: string, names: readonly string[], wanted: string, optionName: string): number {
  const column = findName(names, wanted);
  if (column >= 0) return column;
  throw new InputError(
    "unknown-column",
    said`${file} has no column ${quoted(wanted)}. Give ${option(optionName)} one of ${listed(names, 30)}.`,
    { file, column: wanted, option: optionName, columns: names },
  );
}

export function chosenAttribute(log: EventLog, wanted: string, optionName: string): Attribute {
  const names = log.attributes.map(({ name }) => name);
  return log.attributes[chosenColumn(log.name, names, wanted, optionName)];
}

const MOST_GLOB_LENGTH = 500;

/** A test for the column names that match any of `globs`, in any letter case. */
export function matcherOf(globs: readonly string[]): (name: string) => boolean {
  const endless = globs.find((glob) => glob.length > MOST_GLOB_LENGTH && glob.includes("*"));
  if (endless)
    throw new InputError(
      "pattern-too-long",
      `The pattern ${quoted(endless)} is over ${MOST_GLOB_LENGTH} characters long. Shorten it.`,
      { limit: MOST_GLOB_LENGTH },
    );
  const patterns = globs.map((glob) => glob.toLowerCase());
  return (name) =>
    [name, bareName(name)].some((text) => patterns.some((pattern) => matches(pattern, text.toLowerCase())));
}

/** Only the latest star is tried again. A regular expression would try every placing of them all. */
function matches(glob: string, text: string): boolean {
  let [inGlob, inText, afterStar, starEnd] = [0, 0, -1, 0];
  while (inText < text.length || inGlob < glob.length) {
    if (glob[inGlob] === "*") {
      afterStar = ++inGlob;
      starEnd = inText;
    } else if (inText < text.length && (glob[inGlob] === "?" || glob[inGlob] === text[inText])) {
      inGlob++;
      inText++;
    } else if (afterStar >= 0 && inText < text.length) {
      inGlob = afterStar;
      inText = ++starEnd;
    } else return false;
  }
  return true;
}

/** A log, or the plan of a model. */
export interface WithColumns {
  readonly attributes: readonly { readonly name: string }[];
}

/** A case attribute is shown without its prefix, unless another column would then have the same name. */
export function shownName({ attributes }: WithColumns, column: string): string {
  const bare = bareName(column);
  return attributes.some(({ name }) => name !== column && name.endsWith(bare) && bareName(name) === bare)
    ? column
    : bare;
}
