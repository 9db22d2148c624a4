import { latestValue, stepsFor } from "../attribute-steps.ts";
import { family } from "../family.ts";

/** The attributes of the case as a whole. */
export const caseValues = family({
  name: "case",
  position: 100,
  reads: ["case attributes"],
  setUp: (builder) =>
    stepsFor(builder, "case", (attribute, place) =>
      latestValue(builder, attribute, place, { scope: "case", subject: builder.shownName(attribute.name) }),
    ),
});
