import { kindWords } from "../../context/flag-words.ts";
import { flagKindsOf } from "../../context/flags.ts";
import { family } from "../family.ts";
import { amountFeature, flagFeature } from "../feature.ts";

/** What earlier cases say about this one: duplicates, splits and its party's history. */
export const context = family({
  name: "context",
  position: 105,
  reads: ["other cases"],
  setUp({ plan, features }) {
    const kinds = flagKindsOf(plan.context);
    if (!kinds.length) return [];
    const first = features(
      kinds.map((measure) => {
        const [what] = kindWords(plan.context, measure);
        const holds = what[0].toLowerCase() + what.slice(1);
        return flagFeature({ measure }, holds, `not so: ${holds}`);
      }),
    );
    return [
      ({ note }, state) => {
        if (!note) return;
        // A stored note may come from a model with other kinds.
        for (const { kind } of note.flags) if (kinds.includes(kind)) state.set(first + kinds.indexOf(kind), 1);
      },
    ];
  },
});

/** The other cases that are open at the latest event, and those of them that lie with its person. */
export const workload = family({
  name: "workload",
  position: 106,
  reads: ["other cases", "open cases"],
  setUp({ plan: { context }, features }) {
    if (!context?.workload) return [];
    const open = features([amountFeature("open cases", "other cases open at the latest event")], { scope: "latest" });
    const ofPerson = amountFeature("workload", "other open cases of the latest event's person");
    const held = context.resource === undefined ? -1 : features([ofPerson], { scope: "latest" });
    return [
      ({ note }, state) => {
        if (!note?.workload) return;
        state.set(open, note.workload.open);
        if (held >= 0) state.set(held, note.workload.ofPerson);
      },
    ];
  },
});
