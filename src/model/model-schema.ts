import * as z from "zod";
import { Encoder } from "../features/encoder.ts";
import { FAMILIES } from "../features/plan.ts";
import { LOSSES } from "../learners/loss.ts";
import { COMBINERS, weightCount } from "../learners/neural/ensemble.ts";
import type { Predictor } from "../learners/predictor.ts";
import { FORMATS } from "../log/log.ts";
import { storedBaseline } from "./changes/baseline-schema.ts";
import { LEAK_REASONS } from "./leaks.ts";
import type { Model } from "./model.ts";
import { LEARNERS } from "./options.ts";
import { profilesFit, QUANTILES } from "./profile.ts";

const bytes = z
  .string()
  .transform((text) => new Uint8Array(Buffer.from(text, "base64")).buffer)
  .refine(({ byteLength }) => byteLength % 4 === 0, { abort: true });
const ints = bytes.transform((buffer) => new Int32Array(buffer));
const floats = bytes.transform((buffer) => new Float32Array(buffer));
const finiteFloats = floats.refine((values) => values.every(Number.isFinite));
const texts = z.array(z.string());
const optionalText = z.string().optional();
const share = z.number().min(0).max(1);
const count = z.int().min(0);

const layout = z.object({
  format: z.enum(FORMATS),
  caseColumn: z.string(),
  activityColumn: z.string(),
  timeColumn: optionalText,
  startColumn: optionalText,
  lifecycleColumn: optionalText,
  resourceColumn: optionalText,
  dateOrder: z.enum(["day-first", "month-first", "year-first"]).optional(),
  timeZone: optionalText,
  decimalMark: z.enum([".", ","]).optional(),
  ignore: texts,
  ignored: texts,
});

const activityPairs = z.array(z.tuple([count, count]));
const plan = z
  .object({
    families: z.array(z.enum(FAMILIES)),
    activities: texts,
    pairs: activityPairs,
    patterns: z.array(z.array(count).min(2).max(20)),
    orders: activityPairs,
    duties: activityPairs,
    resource: optionalText,
    time: optionalText,
    start: optionalText,
    utcHours: z.literal(true).optional(),
    attributes: z.array(
      z.object({
        name: z.string(),
        level: z.enum(["case", "event"]),
        values: texts.optional(),
        knownFrom: z.array(count).optional(),
      }),
    ),
  })
  .refine(
    ({ activities, pairs, patterns, orders, duties, attributes }) =>
      [pairs, patterns, orders, duties, attributes.map(({ knownFrom = [] }) => knownFrom)]
        .flat(2)
        .every((at) => at < activities.length),
    {
      abort: true,
    },
  );

const predictor = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("trees"),
    depth: z.int().min(1).max(6),
    bias: z.number(),
    feature: ints,
    threshold: floats,
    leaf: finiteFloats,
  }),
  z.object({ kind: z.literal("linear"), bias: z.number(), weights: finiteFloats }),
  z.object({
    kind: z.literal("network"),
    architecture: z.enum(["residual", "lstm"]),
    scales: finiteFloats,
    members: z.array(finiteFloats).min(1),
    combiner: z.enum(COMBINERS),
  }),
]);

const report = z.object({
  labels: z.object({ deviant: count, normal: count, unlabelled: count }),
  setAside: z.object({ running: count, beganEarlier: count, otherPeriods: count }).optional(),
  features: count,
  quality: z.object({
    auc: share,
    low: share,
    high: share,
    deviants: count,
    against: z.enum(["normal", "unlabelled"]),
    betterThanChance: z.boolean(),
    recall: share,
    othersFlagged: share,
    precision: share.optional(),
    f1: share.optional(),
    trivialF1: share.optional(),
  }),
  labelFrequency: z.object({ estimate: share, low: share, high: share, given: z.boolean() }).optional(),
  labelsPicked: z.boolean(),
  leftOut: z.array(z.object({ column: z.string(), reason: z.enum(LEAK_REASONS) })),
  late: z.array(z.object({ column: z.string(), knownFrom: texts })).optional(),
  deciders: z.array(z.object({ label: z.enum(["deviant", "normal"]), activities: texts })).optional(),
  suspects: z.array(z.object({ feature: z.string(), accuracy: share })),
  notices: texts,
});

const alarms = z.object({
  level: share,
  caught: share,
  normalsAlarmed: share,
  lowest: share,
  deviantShare: share,
  casesPerDay: z.number().min(0),
  curve: z.array(z.tuple([share, share, share])),
});

/** Kernels do not check their bounds, so every size and index is checked here. */
function fits(part: Predictor, features: number): boolean {
  if (part.kind === "linear") return part.weights.length === features;
  if (part.kind === "network") {
    const weights = weightCount(part.architecture, features);
    return part.scales.length === features && part.members.every(({ length }) => length === weights);
  }
  const { depth, feature, threshold, leaf } = part;
  const sized = leaf.length % 2 ** depth === 0 && feature.length === leaf.length && threshold.length === leaf.length;
  return sized && feature.every((at) => at >= 0 && at < features);
}

/** Checks the JSON of a model file, and unpacks its arrays. */
export const storedModel: z.ZodType<Model> = z
  .object({
    learner: z.enum(LEARNERS),
    loss: z.enum(LOSSES),
    prefixes: z.int().min(1).optional(),
    seed: count,
    layout,
    plan,
    parts: z.array(z.object({ weight: z.number(), predictor })).min(1),
    link: z.object({ slope: z.number(), intercept: z.number() }),
    threshold: share,
    profile: z.object({ present: finiteFloats, quantiles: finiteFloats }),
    expected: z
      .object({ activities: texts, cases: count, cuts: z.array(share), above: z.array(z.array(share)) })
      .optional(),
    closing: texts.optional(),
    needs: z.object({ end: z.boolean(), beginning: z.boolean(), closedBy: texts.optional() }).optional(),
    alarms: alarms.optional(),
    prefixProfiles: z.object({ changes: ints, present: finiteFloats, quantiles: finiteFloats }).optional(),
    baseline: storedBaseline.optional(),
    report,
  })
  .refine(({ baseline, plan }) => !baseline || baseline.columns.length === plan.attributes.length)
  .refine((model) => {
    const { length } = new Encoder(model.plan).features;
    const { present, quantiles } = model.profile;
    return (
      present.length === length &&
      quantiles.length === QUANTILES * length &&
      (!model.prefixProfiles || profilesFit(model.prefixProfiles, length)) &&
      model.parts.every((part) => fits(part.predictor, length))
    );
  });
