/** One event as an object, such as `{ case, activity, time, amount }`. */
export type EventRecord = Readonly<Record<string, string | number | boolean | Date | null | undefined>>;
