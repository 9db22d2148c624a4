import type { Attribute, EventLog } from "../../log/log.ts";
import type { ActivitySet } from "../declare.ts";
import { foundAt, type Rule } from "../rule.ts";
import { resumable, searchIn } from "../scans.ts";
import { codeReader, spellingsOf } from "./columns.ts";

/** Holds once one person has done a step of `a` and another step of `b`, in either order. */
export function samePerson(log: EventLog, people: Attribute, a: ActivitySet, b: ActivitySet): Rule {
  const [codeAt, spellingAt] = [codeReader(log, people), spellingsOf(people)];
  return resumable((trace) => {
    const [didA, didB] = [new Set<string>(), new Set<string>()];
    const search = searchIn(trace, (at) => {
      const activity = trace.steps[at];
      const person = (a[activity] || b[activity]) && spellingAt(codeAt(trace, at));
      if (!person) return false;
      if ((a[activity] && didB.has(person)) || (b[activity] && didA.has(person))) return true;
      if (a[activity]) didA.add(person);
      if (b[activity]) didB.add(person);
      return false;
    });
    return () => foundAt(search(), trace.beganEarlier, didA.size > 0 && didB.size > 0);
  });
}
