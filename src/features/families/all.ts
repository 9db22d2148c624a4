// The registry of feature families: one line for each.
export { activities } from "./activities.ts";
export { aggregation } from "./aggregation.ts";
export { caseValues } from "./case.ts";
export { context, workload } from "./context.ts";
export { dates } from "./dates.ts";
export { duties } from "./duties.ts";
export { last } from "./last.ts";
export { length } from "./length.ts";
export { order } from "./order.ts";
export { pairs } from "./pairs.ts";
export { patterns } from "./patterns.ts";
export { time } from "./time.ts";
