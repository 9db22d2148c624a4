import { type Message, message } from "../core/messages.ts";
import { nearestInWords, quoted } from "../core/words.ts";
import { type EventLog, findName } from "./log.ts";

/** 1 at the code of each named activity that the log has. */
export function activitySet({ activity: { texts } }: EventLog, names: readonly string[]): Uint8Array {
  const set = new Uint8Array(texts.length);
  for (const code of names.map((name) => findName(texts, name))) if (code > 0) set[code] = 1;
  return set;
}

/** A notice for each name that the log lacks. It may be misspelled, or may just not have occurred in this export. */
export function absentActivities(log: EventLog, names: readonly string[] = []): Message[] {
  const { texts } = log.activity;
  return names
    .filter((name) => findName(texts, name) < 1)
    .map((name) =>
      message(
        "absent-activity",
        `${log.name} has no activity ${quoted(name)}. ${nearestInWords(name, texts.slice(1))}`,
        { activity: name },
      ),
    );
}
