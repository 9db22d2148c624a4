/** An option that a message names, by its name in the library, and maybe a value for it. */
export interface OptionMention {
  readonly option: string;
  readonly value?: string | number;
}

/** Text in which the options are left open, so that each interface can name them in its own terms. */
export type Wording = readonly (string | OptionMention)[];

export type Terms = (mention: OptionMention) => string;

/** The values that a message is about, as plain data. */
export type Fields = Readonly<Record<string, unknown>>;

/** A notice, or what an error says. It is plain data, and so can go to other threads, into files and to the pages. */
export interface Message {
  /** Tells the kind of message to a program, such as "unknown-time-zone". The words may change, but this stays. */
  readonly code: string;
  readonly fields: Fields;
  readonly wording: Wording;
}

/** How the library's results carry notices: as sentences in the library's terms, and the same ones with their codes. */
export interface WithNotices {
  readonly notices: readonly string[];
  readonly codedNotices: readonly Message[];
}

export type NoticeListener = (text: string, notice: Message) => void;

export function option(name: string, value?: string | number): OptionMention {
  return value === undefined ? { option: name } : { option: name, value };
}

/** A tag for templates that hold options or other wordings. */
export function said(
  texts: TemplateStringsArray,
  ...inserts: (string | number | undefined | OptionMention | Wording)[]
): Wording {
  return texts
    .flatMap((text, at) => [text, at < inserts.length ? inserts[at] : ""].flat())
    .map((part) => (typeof part === "object" ? part : String(part)))
    .filter(Boolean);
}

export function message(code: string, wording: string | Wording, fields: Fields = {}): Message {
  return { code, fields, wording: typeof wording === "string" ? [wording] : wording };
}

export const LIBRARY_TERMS: Terms = ({ option: name, value }) =>
  value === undefined ? `\`${name}\`` : `\`${name}: ${JSON.stringify(value)}\``;

export function worded({ wording }: Pick<Message, "wording">, terms: Terms = LIBRARY_TERMS): string {
  return wording.map((part) => (typeof part === "string" ? part : terms(part))).join("");
}

/** Each notice once. */
export function withNotices(given: readonly Message[]): WithNotices {
  const byText = new Map(given.map((notice) => [worded(notice), notice]));
  return { notices: [...byText.keys()], codedNotices: [...byText.values()] };
}
