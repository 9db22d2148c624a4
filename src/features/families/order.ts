import { family } from "../family.ts";
import { flagFeature } from "../feature.ts";
import { exceptionalPairs, pairsBySecond } from "../mining/exceptional-pairs.ts";

/** An activity occurs although another, which usually comes before it, has not. */
export const order = family({
  name: "order",
  position: 40,
  fit: (context) => ({ orders: exceptionalPairs(context).orders }),
  stored: ({ z }, activity) => ({ orders: z.array(z.tuple([activity, activity])) }),
  setUp({ plan: { activities }, features, slots }, { orders }) {
    const first = features(
      orders.map(([a, b]) => {
        const holds = `${activities[b]} without an earlier ${activities[a]}`;
        return flagFeature(
          { measure: "without earlier", involves: [activities[a], activities[b]] },
          holds,
          `no ${holds}`,
        );
      }),
    );
    const lists = pairsBySecond(activities.length, orders, first);
    const seenSlot = new Int32Array(activities.length).fill(-1);
    for (const [a] of orders) if (seenSlot[a] < 0) seenSlot[a] = slots(1);
    return [
      ({ activity }, state) => {
        if (!state.opens || activity < 0) return;
        const list = lists[activity];
        for (let at = 0; at < list.length; at += 2) if (!state.slot(seenSlot[list[at]])) state.set(list[at + 1], 1);
        if (seenSlot[activity] >= 0) state.keep(seenSlot[activity], 1);
      },
    ];
  },
});
