/** Something that a log nearly always does, and that one event can break. Activities and columns are places in a plan. */
export interface Habit {
  readonly kind: HabitKind;
  /** The activity at whose events it is tested, or `ANY_STEP` or `END`. */
  readonly activity: number;
  /** The activity that it relates to that one, or `ANY_STEP`. */
  readonly other?: number;
  /** For `lacks`: only cases with this activity are expected to have `other`. */
  readonly given?: number;
  readonly column?: number;
  readonly otherColumn?: number;
  /** For `hours`: the first hour that is off, and the first that is not. */
  readonly hours?: readonly [from: number, to: number];
  /** For a value: the size below which it is measured in steps instead of in factors, and its usual level by peer group. */
  readonly unit?: number;
  readonly peers?: { readonly column: number; readonly levels: readonly number[] };
  /** A measure above this breaks the habit. */
  readonly limit: number;
  /** For a measure that is not a yes or no: its median, and the distance over which its tail thins by a factor of e. */
  readonly median?: number;
  readonly tail?: number;
  /** Whether a clear gap parts the measures above the limit, or the hours, from the others. */
  readonly apart?: boolean;
  /** Where this holds, the habit does not apply. */
  readonly unless?: Condition;
}

/** A habit with the number of cases that it applies to, and of those that break it. */
export interface CountedHabit extends Habit {
  readonly cases: number;
  readonly broken: number;
}

/** What is known at an event: how often an activity has occurred, or the latest value of a column. */
export interface Condition {
  readonly about: "activity" | "category" | "number";
  readonly place: number;
  readonly is: "below" | "from" | "equal";
  readonly value: number;
}

export const ANY_STEP = -2;
export const END = -3;

/** Each kind of habit is named for its breach, and belongs to a class of breaches that are weighed alike. */
export const HABIT_CLASSES = {
  missing: "missing step",
  lacks: "missing end",
  after: "order",
  repeat: "repetition",
  samePerson: "duties",
  unchecked: "duties",
  otherPerson: "hand-over",
  rush: "rush",
  delay: "delay",
  hours: "hours",
  weekend: "hours",
  high: "value",
  low: "value",
  above: "ratio",
  below: "ratio",
  sameAmount: "duplicate",
  sameReference: "duplicate",
  split: "across cases",
  sharedAccount: "across cases",
  newParty: "history",
  dormantParty: "history",
  partyJump: "history",
  closedPair: "history",
} as const;

export type HabitClass = (typeof HABIT_CLASSES)[HabitKind];

/**
 * How much a breach of each class matters before anything else is known. A skipped control or a doubled payment is what
 * audits look for, and slow work is everywhere.
 */
export const GRAVITY: Readonly<Record<HabitClass, number>> = {
  "missing step": 1,
  order: 1,
  repetition: 1,
  duties: 1,
  ratio: 1,
  duplicate: 1,
  "across cases": 1,
  value: 0.8,
  "missing end": 0.5,
  rush: 0.5,
  hours: 0.5,
  history: 0.2,
  "hand-over": 0.1,
  delay: 0.05,
};

export type HabitKind = keyof typeof HABIT_CLASSES;
export const HABIT_KINDS = Object.keys(HABIT_CLASSES) as HabitKind[];

/** The limit of a habit whose measure is 1 for a breach and 0 otherwise. */
export const YES = 0.5;

/** The kinds whose measure is the negative of their twin's, so that a breach always lies above the limit. */
export const DOWNWARD: Partial<Record<HabitKind, HabitKind>> = { delay: "rush", high: "low", above: "below" };

export function signOf({ kind }: Pick<Habit, "kind">): 1 | -1 {
  return kind === "rush" || kind === "low" || kind === "below" ? -1 : 1;
}

/** In nats. One breach is taken off, since the case at hand may be among those that were counted. */
export function surpriseOf({ cases, broken, limit, tail }: CountedHabit, measure: number, takenOff = 1): number {
  const rarity = Math.log(Math.max(1, cases) / (Math.max(0, broken - takenOff) + 0.5));
  return Math.max(0, tail ? rarity + 2 * Math.log1p((measure - limit) / tail) : rarity);
}
