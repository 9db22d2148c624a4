import { learner } from "./learner.ts";
import { LINEAR } from "./linear/linear.ts";
import { TREES } from "./trees/trees.ts";

/** The default: trees blended with a linear model, both taught by a teacher that reads whole traces. */
export const auto = learner({
  name: "auto",
  algorithms: [TREES.algorithm, LINEAR.algorithm],
  method: () => ({ parts: [TREES, LINEAR] }),
  usesTeacher: true,
});
