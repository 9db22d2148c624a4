import { Random } from "../../src/core/random.ts";
import { logFromEvents, score, train } from "../../src/index.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const MONDAY = Date.UTC(2024, 0, 1);
const dayOf = ({ time }) => Math.floor(time / DAY) * DAY;

/** Each step with its team, its weekday from Monday, and the first of its three hours. */
const STEPS = [
  ["Create", "buyer", 0, 9],
  ["Check", "clerk", 1, 9],
  ["Approve", "manager", 1, 14],
  ["Receive", "porter", 2, 11],
  ["Pay", "cashier", 3, 13],
  ["Close", "clerk", 4, 10],
];

/** Each changes the six events of an order in place. */
export const FAULTS = {
  skipped: (events) => events.splice(2, 1),
  added: (events) => events.splice(4, 0, { ...events[3], activity: "Change Bank", time: events[3].time + HOUR }),
  repeated: (events) => events.splice(5, 0, { ...events[4], time: dayOf(events[4]) + 16 * HOUR - 1000 }),
  misplaced: (events) => {
    [events[1].time, events[2].time] = [events[2].time, events[1].time];
    events.splice(1, 2, events[2], events[1]);
  },
  outsider: (events) =>
    Object.assign(events[4], { resource: events[3].resource === "porter 1" ? "porter 2" : "porter 1" }),
  twoDuties: (events) => Object.assign(events[2], { resource: events[0].resource }),
  rush: (events) => Object.assign(events[2], { time: events[1].time + 120_000 }),
  delay: (events) => {
    const by = events[3].time + 71 * DAY - events[4].time;
    for (const event of events.slice(4)) event.time += by;
  },
  night: (events) => Object.assign(events[4], { time: dayOf(events[4]) + 22.5 * HOUR }),
  weekend: (events) => Object.assign(events[5], { time: events[5].time + DAY }),
  hundredfold: (events) => setAmounts(events, "laptops", 200_000, 200_000),
  dearForItsKind: (events) => setAmounts(events, "pens", 2000, 2000),
  overpaid: (events) => setAmounts(events, "laptops", 1600, 2400),
  none: () => {},
};

function setAmounts(events, goods, ordered, paid) {
  for (const event of events) event.goods = goods;
  [events[0].amount, events[4].amount] = [ordered, paid];
}

/**
 * Orders "o0", "o1" and so on, which all take the same six steps in one working week. `faults` maps the number of an
 * order to the name of a fault, or to a function like one.
 */
export function orderEvents({ cases = 400, faults = {}, seed = 1 } = {}) {
  const random = new Random(seed);
  return Array.from({ length: cases }, (_, at) => {
    const goods = at % 2 ? "pens" : "laptops";
    const amount = Math.round((goods === "pens" ? 50 : 2000) * (0.7 + 0.6 * random.uniform()));
    const events = STEPS.map(([activity, team, day, hour]) => ({
      case: `o${at}`,
      activity,
      time: MONDAY + (7 * (at >> 3) + day) * DAY + (hour * 60 + random.below(180)) * 60_000,
      resource: `${team} ${1 + random.below(3)}`,
      goods,
      amount: { Create: amount, Pay: amount - random.below(2) }[activity],
    }));
    (FAULTS[faults[at]] ?? faults[at])?.(events);
    return events.map((event) => ({ ...event, time: new Date(event.time).toISOString() }));
  }).flat();
}

/** The same fault for `count` orders, ten apart. */
export const several = (fault, count, first = 100) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [first + 10 * at, fault]));

export const idsOf = (faults) => Object.keys(faults).map((at) => `o${at}`);

export const flaggedBy = (log, model, options) =>
  [...score(log, { model, ...options })].filter(({ verdict }) => verdict === "deviant").map((row) => row.case);

/** A log with a model of it, and the cases that the model flags. */
export async function audited(events, options) {
  const log = await logFromEvents(events);
  const model = await train(log, options);
  return { log, model, flagged: flaggedBy(log, model) };
}

/** Orders from ten firms, each with another amount. Those in `twice` repeat the order that is 16 before them. */
export function ordersEnteredTwice(twice, cases = 400) {
  return orderEvents({ cases }).map((event) => {
    const number = Number(event.case.slice(1));
    const source = twice.includes(number) ? number - 16 : number;
    return { ...event, firm: `F${source % 10}`, amount: event.amount && 1000 + source };
  });
}
