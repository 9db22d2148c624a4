import { type Message, message, option, said } from "../../core/messages.ts";
import { counted, listed, quoted, wordsOf } from "../../core/words.ts";
import { type Attribute, type AttributeType, givenCount } from "../../log/log.ts";
import { type DecimalMark, numbersOf, parseNumber, standsForNoNumber } from "../../log/values.ts";
import { givenDate } from "../time/time-format.ts";
import { looksLikeDate } from "../time/timestamps.ts";

export type UntypedAttribute = Omit<Attribute, "type" | "decimalMark">;

export interface TypeHints {
  /** The mark that the user named, or that the format prescribes. */
  readonly decimalMark?: DecimalMark;
  /** The mark of an earlier log, for a file in which nothing tells. */
  readonly rememberedMark?: DecimalMark;
  /** The mark to assume when nothing in the file tells. */
  readonly likelyMark: DecimalMark;
  readonly resourceColumn?: string;
}

// Whole numbers under such a name are names of things, so their size means nothing.
const CODE_WORDS = new Set(
  `id code nr no number key ref resource actor user employee vendor supplier customer account zip postcode
   type group category class article department plant`.split(/\s+/),
);
const SAMPLE_SIZE = 2000;

/** Decides each attribute's type from its values, and adds a notice for whatever that leaves unread. */
export function typeAttributes(
  untyped: readonly UntypedAttribute[],
  hints: TypeHints,
  notices: Message[],
): Attribute[] {
  const samples = untyped.map(({ texts }) => sampleOf(texts));
  const columnMarks = samples.map(provenMark);
  const fileMarks = new Set(columnMarks.filter((mark) => mark !== undefined));
  const fileMark = fileMarks.size === 1 ? [...fileMarks][0] : undefined;
  return untyped.map((attribute, at) => {
    const knownMark = columnMarks[at] ?? hints.decimalMark ?? fileMark ?? hints.rememberedMark;
    const decimalMark = knownMark ?? hints.likelyMark;
    const type = typeOf(attribute, samples[at], decimalMark, attribute.name === hints.resourceColumn);
    const typed = { ...attribute, type, decimalMark };
    if (type !== "number") return typed;
    const unclear = knownMark ? undefined : samples[at].find((text) => /\d[.,]\d/.test(text));
    if (unclear) {
      const reading = `${quoted(unclear)} in ${quoted(attribute.name)} is read as ${parseNumber(unclear, decimalMark)}`;
      notices.push(
        message(
          "unclear-decimal-mark",
          said`${reading}. If that is wrong, give ${option("decimalMark", decimalMark === "." ? "," : ".")}.`,
          { column: attribute.name, value: unclear },
        ),
      );
    }
    notices.push(...strayTextNotice(typed));
    return typed;
  });
}

/** Says which values of an attribute that is read as numbers are text. */
export function strayTextNotice(attribute: Attribute): Message[] {
  const numbers = numbersOf(attribute);
  const stray = attribute.texts.filter((text, code) => Number.isNaN(numbers[code]) && !standsForNoNumber(text));
  if (!stray.length) return [];
  const values = `${counted(stray.length, "other value")} as missing: ${listed(stray)}`;
  return [
    message("text-among-numbers", `${quoted(attribute.name)} is read as numbers, with ${values}.`, {
      column: attribute.name,
      count: stray.length,
    }),
  ];
}

/** Distinct values from all over the column, without those that stand for a gap. */
function sampleOf(texts: readonly string[]): string[] {
  const step = Math.ceil(texts.length / SAMPLE_SIZE);
  return texts.filter((text, code) => code % step === 0 && !standsForNoNumber(text));
}

/** The mark under which more of the values are numbers, if most are numbers at all. */
function provenMark(sample: readonly string[]): DecimalMark | undefined {
  const marked = sample.filter((text) => /\d[.,]\d/.test(text));
  const [dot, comma] = [numericCount(marked, "."), numericCount(marked, ",")];
  if (dot === comma || Math.max(dot, comma) < marked.length / 2) return undefined;
  return dot > comma ? "." : ",";
}

function numericCount(texts: readonly string[], mark: DecimalMark): number {
  return texts.filter((text) => !Number.isNaN(parseNumber(text, mark))).length;
}

function typeOf(attribute: UntypedAttribute, sample: string[], mark: DecimalMark, isResource: boolean): AttributeType {
  if (attribute.texts.length === 1) return "empty";
  if (isToolNumbering(attribute.name, sample)) return "id";
  if (isResource || !sample.length) return "category";
  const given = givenCount(attribute);
  const unique = given >= 20 && attribute.texts.length > 0.9 * given;
  const dates = sample.map((text) => givenDate(text)).filter(Boolean);
  // Digits such as 20240314 are a date only if all are.
  const isNumeric = numericCount(sample, mark) >= 0.9 * sample.length;
  if (
    dates.length &&
    (isNumeric
      ? (!isCodeName(attribute.name) || wordsOf(attribute.name).includes("date")) && dates.every(looksLikeDate)
      : dates.filter(looksLikeDate).length >= 0.9 * dates.length)
  )
    return "date";
  if (isNumeric) {
    const numbers = numbersOf({ texts: attribute.texts, decimalMark: mark }).filter(Number.isFinite);
    if (!numbers.every(Number.isInteger)) return "number";
    if (isRowCounter(attribute.name) || (unique && isSerial(numbers))) return "id";
    if (!isCodeName(attribute.name) && !sample.some((text) => /^0\d|^\d{16}/.test(text))) return "number";
  }
  return unique ? "id" : "category";
}

/**
 * Disco numbers each case's whole path, which would tell an early model the future. Celonis and bupaR number the
 * events, and bupaR the executions.
 */
function isToolNumbering(name: string, sample: readonly string[]): boolean {
  if (/^(_sorting|\.order|activity.?instance(.?id)?|(case:)?variant[ _-]index)$/i.test(name)) return true;
  return /^(case:)?variant$/i.test(name) && sample.every((text) => /^variant \d+$/i.test(text));
}

export function isRowCounter(name: string): boolean {
  return /^(column \d+|unnamed: \d+|index|@@.*index|__index_level_\d+__)$/i.test(name);
}

function isSerial(numbers: Float64Array): boolean {
  const sorted = numbers.toSorted();
  return sorted[sorted.length - 1] - sorted[0] < 1.5 * sorted.length;
}

function isCodeName(name: string): boolean {
  const words = wordsOf(name);
  return /(^|[^a-z])(id\b|id_)|ID(?![A-Z])/.test(name) || (!words.includes("of") && CODE_WORDS.has(words.at(-1) ?? ""));
}
