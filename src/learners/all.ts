// The registry of learners: one line for each file, and each export is named as its learner.
export { auto } from "./auto.ts";
export { linear } from "./linear/linear.ts";
export { avg, max, median, single, soup } from "./neural/folino.ts";
export { lstm } from "./neural/lstm.ts";
export { trees } from "./trees/trees.ts";
