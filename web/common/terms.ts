import { FLAG_TERMS } from "../../src/cli/terms.ts";
import { type Message, worded } from "../../src/core/messages.ts";

/** The options that the Data page has a field for, and the labels of those fields. */
export const FIELD_LABELS = {
  caseColumn: "Case column",
  activityColumn: "Activity column",
  timeColumn: "Time column",
  startColumn: "Start column",
  timeUnit: "Time unit",
  skipBadRows: "Skip bad rows",
  query: "Table or query",
  objectType: "Object type",
  join: "Joined tables",
  dateFormat: "Date format",
  timeZone: "Time zone",
  decimalMark: "Decimal mark",
  charset: "Charset",
  labelColumn: "Label column",
  partyColumn: "Party column",
  referenceColumn: "Reference column",
  valueColumn: "Amount column",
  sheet: "Sheet",
  ignore: "Ignore",
} as const;

/** Names each option by its field, or else by the command's flag. On another page, `place` says where the fields are. */
export function inPageTerms(told: Pick<Message, "wording">, place = ""): string {
  return worded(told, (mention) => {
    if (!Object.hasOwn(FIELD_LABELS, mention.option)) return `${FLAG_TERMS(mention)} (on the command line)`;
    const label = FIELD_LABELS[mention.option as keyof typeof FIELD_LABELS];
    return `“${label}${mention.value === undefined ? "" : `: ${mention.value}`}”${place}`;
  });
}

export const ON_THE_DATA_PAGE = " (on the Data page)";
