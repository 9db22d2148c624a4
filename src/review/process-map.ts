import { once } from "../core/once.ts";
import { eachExecution } from "../features/support.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import type { Insights } from "./schemas.ts";

type Shares = { deviant: number; normal: number };
type Groups = Record<keyof Shares, Int32Array>;

const [START, END] = [-1, -2];
/** Of the commonest activities, and of those in which the groups differ most. */
const NODES = { common: 10, telling: 6 };
const MORE_EDGES = 12;
const LEAST_GAP = 0.05;

const gap = ({ deviant, normal }: Shares): number => Math.abs(deviant - normal);
const size = ({ deviant, normal }: Shares): number => deviant + normal;

/** For each key, the share of each group's cases that have it. `keysOf` gets the activities of one case. */
function sharesOf<Key>(
  log: EventLog,
  groups: Groups,
  keysOf: (activities: number[]) => Key[],
): (Shares & { key: Key })[] {
  const shares = new Map<Key, Shares & { key: Key }>();
  for (const group of ["deviant", "normal"] as const) {
    for (const caseIndex of groups[group]) {
      const activities: number[] = [];
      const span = { log, cases: Int32Array.of(caseIndex), lengths: Int32Array.of(caseLength(log, caseIndex)) };
      eachExecution(span, (_, event) => activities.push(log.activity.codes[event]));
      for (const key of new Set(keysOf(activities)))
        once(shares, key, () => ({ key, deviant: 0, normal: 0 }))[group] += 1 / groups[group].length;
    }
  }
  return [...shares.values()];
}

function top<Item>(items: readonly Item[], merit: (item: Item) => number, most: number): Item[] {
  return items.toSorted((a, b) => merit(b) - merit(a)).slice(0, most);
}

/** Which step directly follows which, among a few activities, in each of two groups of cases. */
export function processMap(log: EventLog, groups: Groups): Insights["map"] {
  const activities = sharesOf(log, groups, (own) => own);
  const common = top(activities, size, NODES.common);
  const others = activities.filter((own) => !common.includes(own) && gap(own) >= LEAST_GAP);
  const nodes = [...common, ...top(others, gap, NODES.telling)];
  const nodeOf = new Map(nodes.map(({ key }, node) => [key, node]));
  const edges = sharesOf(log, groups, (own) => {
    const path = [START, ...own.flatMap((code) => nodeOf.get(code) ?? []), END];
    return path.slice(1).map((to, at) => `${path[at]} ${to}`);
  }).map(({ key, ...shares }) => {
    const [from, to] = key.split(" ").map(Number);
    return { from, to, ...shares };
  });
  // Every node keeps its main way in and out, so that the map stays in one piece.
  const backbone = new Set(
    nodes.flatMap((_, node) =>
      (["from", "to"] as const).flatMap((end) =>
        top(
          edges.filter((edge) => edge[end] === node && edge.from !== edge.to),
          size,
          1,
        ),
      ),
    ),
  );
  const telling = edges.filter((edge) => !backbone.has(edge) && gap(edge) >= LEAST_GAP);
  return {
    deviant: groups.deviant.length,
    normal: groups.normal.length,
    hidden: activities.length - nodes.length,
    nodes: nodes.map(({ key, ...shares }) => ({ activity: log.activity.texts[key], ...shares })),
    edges: [...backbone, ...top(telling, gap, MORE_EDGES)],
  };
}
