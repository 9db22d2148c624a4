import { isFlag, type NewFeature, oneHot, type Registry, type Step, times } from "./family.ts";
import type { ActivityPair } from "./plan.ts";

/** For each activity, the pairs in which it stands second, as [other activity, feature, other activity, ...]. */
function bySecond(activities: number, pairs: readonly ActivityPair[], first: number, bothWays = false): number[][] {
  const lists = Array.from({ length: activities }, (): number[] => []);
  for (const [at, [a, b]] of pairs.entries()) {
    lists[b].push(a, first + at);
    if (bothWays) lists[a].push(b, first + at);
  }
  return lists;
}

export function activityCounts({ plan, features }: Registry): Step[] {
  const first = features(plan.activities.map((activity) => times(`${activity} occurs`)));
  const unseen = features([times("a rare or new activity occurs")]);
  return [
    ({ activity }, state) => {
      if (state.opens) state.add(activity < 0 ? unseen : first + activity, 1);
    },
  ];
}

export function directlyFollows({ plan, features, slots }: Registry): Step[] {
  const { activities, pairs } = plan;
  const first = features(
    pairs.map(([a, b]) => times(`${activities[b]} directly follows ${activities[a]}`, [activities[a], activities[b]])),
  );
  const unseen = features([times("two activities follow each other in a rare or new way")]);
  const featureOf = new Map(pairs.map(([a, b], at) => [a * activities.length + b, first + at]));
  const previous = slots(1);
  return [
    ({ activity }, state) => {
      if (!state.opens) return;
      // 0 before the first execution, and 1 after an unseen activity.
      const before = state.slot(previous) - 2;
      state.keep(previous, activity + 2);
      if (before === -2) return;
      const known = before >= 0 && activity >= 0 ? featureOf.get(before * activities.length + activity) : undefined;
      state.add(known ?? unseen, 1);
    },
  ];
}

export function unusualOrder({ plan, features, slots }: Registry): Step[] {
  const { activities, orders } = plan;
  const first = features(
    orders.map(([a, b]) => ({
      name: `${activities[b]} without an earlier ${activities[a]}`,
      form: "flag",
      denial: `no ${activities[b]} without an earlier ${activities[a]}`,
    })),
  );
  const lists = bySecond(activities.length, orders, first);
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
}

export function sharedDuties({ plan, features }: Registry): Step[] {
  const { activities, duties, resource } = plan;
  const names = duties.map(([a, b]): NewFeature => {
    const both = `does both ${activities[a]} and ${activities[b]}`;
    return {
      name: `one person ${both}`,
      form: "flag",
      denial: `nobody ${both}`,
      involves: [activities[a], activities[b]],
    };
  });
  const lists = bySecond(activities.length, duties, features(names, resource), true);
  const step: Step = ({ activity, person }, state) => {
    if (activity < 0 || !person || !lists[activity].length) return;
    const { done } = state;
    const latest = done.latestOf(person);
    for (let deed = latest; deed >= 0; deed = done.before[deed]) if (done.activities[deed] === activity) return;
    const list = lists[activity];
    for (let deed = latest; deed >= 0; deed = done.before[deed])
      for (let at = 0; at < list.length; at += 2) if (list[at] === done.activities[deed]) state.set(list[at + 1], 1);
    done.add(person, activity);
  };
  return duties.length ? [step] : [];
}

export function lastActivity(registry: Registry): Step[] {
  const { plan, features } = registry;
  const mark = oneHot(registry, features(plan.activities.map((activity) => isFlag("the latest activity", activity))));
  return [({ activity }, state) => mark(state, activity)];
}
