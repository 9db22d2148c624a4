import { family } from "../family.ts";
import { amountFeature } from "../feature.ts";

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
