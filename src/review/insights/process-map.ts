import { setImmediate } from "node:timers/promises";
import { range } from "../../core/arrays.ts";
import { eachExecution } from "../../features/support.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import type { Drawing, ProcessMap } from "./map-schema.ts";

type Shares = { deviant: number; normal: number };
type Groups = Record<keyof Shares, Int32Array>;
type Edge = Drawing["edges"][number];

const [START, END] = [-1, -2];
/**
 * How many activities are shown for being the commonest, and how many more for telling the groups apart. Then the same
 * for steps, beside those that hold the map together.
 */
const LEVELS = [
  { nodes: { common: 3, telling: 3 }, edges: { common: 0, telling: 3 } },
  { nodes: { common: 6, telling: 4 }, edges: { common: 0, telling: 6 } },
  { nodes: { common: 10, telling: 6 }, edges: { common: 0, telling: 12 } },
  { nodes: { common: 16, telling: 9 }, edges: { common: 12, telling: 18 } },
  { nodes: { common: 26, telling: 14 }, edges: { common: 30, telling: 30 } },
];
const USUAL_LEVEL = 2;
const LEAST_GAP = 0.05;
const EVENTS_AT_ONCE = 50_000;

const gap = ({ deviant, normal }: Shares): number => Math.abs(deviant - normal);
const size = ({ deviant, normal }: Shares): number => deviant + normal;

/** For each key below a bound, the number of each group's cases that have it. Cases must come one after another. */
class CaseCounts {
  readonly #counts: Groups;
  readonly #latestCase: Int32Array;

  constructor(keys: number) {
    this.#counts = { deviant: new Int32Array(keys), normal: new Int32Array(keys) };
    this.#latestCase = new Int32Array(keys).fill(-1);
  }

  count(key: number, caseIndex: number, group: keyof Shares): void {
    if (this.#latestCase[key] === caseIndex) return;
    this.#latestCase[key] = caseIndex;
    this.#counts[group][key]++;
  }

  /** Of the keys that occur. */
  shares(groups: Groups): (Shares & { key: number })[] {
    const share = (group: keyof Shares, key: number): number => this.#counts[group][key] / (groups[group].length || 1);
    return Array.from(this.#latestCase.keys())
      .filter((key) => this.#latestCase[key] >= 0)
      .map((key) => ({ key, deviant: share("deviant", key), normal: share("normal", key) }));
  }
}

/** Visits the activities of every case, and lets the server answer other requests in between. */
async function eachCase(
  log: EventLog,
  groups: Groups,
  visit: (activities: readonly number[], caseIndex: number, group: keyof Shares) => void,
): Promise<void> {
  const span = { log, cases: new Int32Array(1), lengths: new Int32Array(1) };
  let events = 0;
  for (const group of ["deviant", "normal"] as const) {
    for (const caseIndex of groups[group]) {
      const activities: number[] = [];
      span.cases[0] = caseIndex;
      span.lengths[0] = caseLength(log, caseIndex);
      eachExecution(span, (_, event) => activities.push(log.activity.codes[event]));
      visit(activities, caseIndex, group);
      events += span.lengths[0];
      if (events < EVENTS_AT_ONCE) continue;
      events = 0;
      await setImmediate();
    }
  }
}

function top<Item>(items: readonly Item[], merit: (item: Item) => number, most: number): Item[] {
  return items.toSorted((a, b) => merit(b) - merit(a)).slice(0, most);
}

function chosen<Item extends Shares>(items: readonly Item[], most: { common: number; telling: number }): Item[] {
  const common = top(items, size, most.common);
  const others = items.filter((item) => !common.includes(item) && gap(item) >= LEAST_GAP);
  return [...common, ...top(others, gap, most.telling)];
}

/** Every node keeps its main way in and out, and so do the start and the end, so that none stands alone. */
function backboneOf(edges: readonly Edge[], nodes: number): Set<Edge> {
  const mainWay = (node: number, end: "from" | "to"): Edge[] => {
    const ways = edges.filter((edge) => edge[end] === node && edge.from !== edge.to);
    return top(ways, size, 1);
  };
  return new Set([START, ...range(nodes), END].flatMap((node) => [...mainWay(node, "from"), ...mainWay(node, "to")]));
}

/** Which step directly follows which, among a few activities, in all cases of each of two groups. */
export async function processMap(log: EventLog, groups: Groups): Promise<ProcessMap> {
  const { texts } = log.activity;
  const activityCounts = new CaseCounts(texts.length);
  await eachCase(log, groups, (codes, caseIndex, group) => {
    for (const code of codes) activityCounts.count(code, caseIndex, group);
  });
  const activities = activityCounts.shares(groups);

  // A step passes over the activities that are left out, so each level has counts of its own.
  const counters = LEVELS.map((level) => {
    const nodes = chosen(activities, level.nodes);
    const nodeOf = new Int32Array(texts.length).fill(-1);
    for (const [node, { key }] of nodes.entries()) nodeOf[key] = node;
    // The last row is the start, and the last column the end.
    const width = nodes.length + 1;
    return { level, nodes, nodeOf, width, steps: new CaseCounts(width * width) };
  });
  await eachCase(log, groups, (codes, caseIndex, group) => {
    for (const { nodeOf, width, steps } of counters) {
      let from = width - 1;
      for (const code of codes) {
        if (nodeOf[code] < 0) continue;
        steps.count(from * width + nodeOf[code], caseIndex, group);
        from = nodeOf[code];
      }
      steps.count(from * width + width - 1, caseIndex, group);
    }
  });

  const drawings = counters.map(({ level, nodes, width, steps }): Drawing => {
    const edges = steps.shares(groups).map(({ key, ...shares }) => {
      const [from, to] = [Math.floor(key / width), key % width];
      return { from: from < nodes.length ? from : START, to: to < nodes.length ? to : END, ...shares };
    });
    const backbone = backboneOf(edges, nodes.length);
    const others = edges.filter((edge) => !backbone.has(edge));
    return {
      hidden: activities.length - nodes.length,
      nodes: nodes.map(({ key, ...shares }) => ({ activity: texts[key], ...shares })),
      edges: [...backbone, ...chosen(others, level.edges)],
    };
  });
  const extent = ({ nodes, edges }: Drawing): string => `${nodes.length} ${edges.length}`;
  return {
    deviant: groups.deviant.length,
    normal: groups.normal.length,
    ...drawings[USUAL_LEVEL],
    levels: [...new Map(drawings.map((drawing) => [extent(drawing), drawing])).values()],
  };
}
