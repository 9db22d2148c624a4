import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { nearestInWords, quoted } from "../../core/words.ts";
import { Vocabulary } from "../../features/vocabulary.ts";
import { chosenAttribute } from "../../log/column-names.ts";
import type { Attribute, EventLog } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import type { Model } from "../model.ts";
import { baselineFor } from "./older-baseline.ts";

/** The ways to go on with data that have changed since the model was trained. */
export interface ChangeOptions {
  /** Each is "OLD=NEW": the activity that the model knows as OLD is called NEW in this log. */
  readonly rename?: readonly string[];
  /** Each is "COLUMN=FACTOR": the column's numbers are multiplied by the factor, such as 0.01 for cents. */
  readonly scale?: readonly string[];
  /** Turns a refusal of changed data into a notice. */
  readonly allowChanges?: boolean;
}

/** The log in the names and units of the model's training log. */
export function corrected(log: EventLog, model: Model, { rename = [], scale = [] }: ChangeOptions): EventLog {
  const names = new Map([rename].flat().map((text) => renamingIn(String(text), baselineFor(model).activities)));
  let result = names.size ? withActivities(log, names) : log;
  for (const text of [scale].flat()) {
    const [, column, factor] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
    if (!(Number(factor) > 0 && Number.isFinite(Number(factor))))
      throw new InputError(
        "malformed-option",
        said`${option("scale")} takes COLUMN=FACTOR, such as amount=0.01, not ${quoted(String(text))}.`,
        { option: "scale", value: text },
      );
    const attribute = chosenAttribute(result, column, "scale");
    if (attribute.type !== "empty" && numbersOf(attribute).every(Number.isNaN))
      throw new InputError(
        "not-numbers",
        said`${quoted(attribute.name)} holds no numbers. Give ${option("scale")} a column of numbers.`,
        { column: attribute.name },
      );
    result = withAttribute(result, attribute, scaled(attribute, Number(factor)));
  }
  return result;
}

/** The name now and the name in training. They may stand either way round, and may hold "=" themselves. */
function renamingIn(text: string, known: readonly string[]): [now: string, before: string] {
  const vocabulary = new Vocabulary(known);
  const splits = Array.from(text.matchAll(/=/g), ({ index }) => [
    text.slice(0, index).trim(),
    text.slice(index + 1).trim(),
  ]).filter((sides) => sides.every(Boolean));
  if (!splits.length)
    throw new InputError(
      "malformed-option",
      said`${option("rename")} takes OLD=NEW, two names of an activity, not ${quoted(text)}.`,
      { option: "rename", value: text },
    );
  for (const [before, now] of [...splits, ...splits.map((sides) => sides.toReversed())]) {
    const place = vocabulary.placeOf(before);
    if (place >= 0) return [now, known[place]];
  }
  const [[before]] = splits;
  throw new InputError(
    "unknown-activity",
    said`${option("rename")}: ${quoted(before)} was not in the training log. ${nearestInWords(before, known)}`,
    { activity: before },
  );
}

/** Gives activities other names. Two that get the same name become one. */
export function withActivities(log: EventLog, names: ReadonlyMap<string, string>): EventLog {
  const [from, to] = [new Vocabulary([...names.keys()]), [...names.values()]];
  const renamed = log.activity.texts.map((text) => to[from.placeOf(text)] ?? text);
  const texts = [...new Set(renamed)];
  const places = new Map(texts.map((text, code) => [text, code]));
  const codeOf = renamed.map((text) => places.get(text) ?? 0);
  return { ...log, activity: { texts, codes: log.activity.codes.map((code) => codeOf[code]) } };
}

export function withAttribute(log: EventLog, old: Attribute, changed: Attribute): EventLog {
  return { ...log, attributes: log.attributes.map((attribute) => (attribute === old ? changed : attribute)) };
}

export function scaled(attribute: Attribute, factor: number): Attribute {
  const numbers = numbersOf(attribute);
  // The rounding makes 3130 cents exactly the 31.3 that the training log had.
  const texts = attribute.texts.map((text, code) =>
    Number.isNaN(numbers[code]) ? text : String(Number((numbers[code] * factor).toPrecision(15))),
  );
  return { ...attribute, texts, decimalMark: "." };
}
