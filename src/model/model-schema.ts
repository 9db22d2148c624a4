import * as z from "zod";
import { STORED_FORMS } from "../core/stored-forms.ts";
import { Encoder } from "../features/encoder.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { FAMILIES, FEATURE_FAMILIES } from "../features/registry.ts";
import { LOSSES } from "../learners/loss.ts";
import { ALGORITHMS, algorithmOf, LEARNERS } from "../learners/registry.ts";
import { FORMATS } from "../log/log.ts";
import { profilesFit, QUANTILES } from "../normality/profiles/profile.ts";
import { storedBaseline } from "./changes/baseline-schema.ts";
import type { Model } from "./model.ts";
import { storedNormality } from "./normality-schema.ts";
import { LEAK_REASONS } from "./report.ts";

const { ints, finiteFloats, texts, count } = STORED_FORMS;
const optionalText = z.string().optional();
const share = z.number().min(0).max(1);

const dateOrder = z.enum(["day-first", "month-first", "year-first"]).optional();

const splitTime = z
  .object({ date: z.string(), clock: optionalText, half: optionalText, clockUnit: z.number().positive().optional() })
  .optional();

const layout = z.object({
  format: z.enum(FORMATS),
  caseColumn: z.string(),
  activityColumn: z.string(),
  timeColumn: optionalText,
  startColumn: optionalText,
  splitTime,
  splitStart: splitTime,
  lifecycleColumn: optionalText,
  resourceColumn: optionalText,
  dateOrder,
  dateFormat: optionalText,
  timeUnit: optionalText,
  timeZone: optionalText,
  decimalMark: z.enum([".", ","]).optional(),
  ignore: texts,
  ignored: texts,
  skippedRows: count.optional(),
  query: optionalText,
  objectType: optionalText,
  joins: z.array(z.object({ key: z.string(), file: z.string(), columns: texts })).optional(),
});

const context = z.object({
  party: optionalText,
  amount: optionalText,
  reference: optionalText,
  account: optionalText,
  resource: optionalText,
  limits: z.array(z.number().positive()),
  window: z.number().positive(),
  workload: z.object({ closing: texts }).optional(),
});

/** The order of the fields is part of a model's fingerprint. */
function planWith(families: readonly string[], activities: number): z.ZodType {
  const activity = count.lt(activities);
  const fitted = FEATURE_FAMILIES.flatMap(({ name, stored }) =>
    Object.entries(stored?.(STORED_FORMS, activity) ?? {}).map(([field, schema]) => [
      field,
      families.includes(name) ? schema : z.optional(schema),
    ]),
  );
  const attribute = z.object({
    name: z.string(),
    level: z.enum(["case", "event"]),
    values: texts.optional(),
    date: z.object({ order: dateOrder, knownAfter: z.number().optional() }).optional(),
    knownFrom: z.array(activity).optional(),
  });
  return z.object({
    families: z.array(z.enum(FAMILIES)),
    activities: texts,
    ...Object.fromEntries(fitted),
    resource: optionalText,
    time: optionalText,
    start: optionalText,
    utcHours: z.literal(true).optional(),
    attributes: z.array(attribute),
    context: context.optional(),
  });
}

const plan = z.looseObject({ families: texts, activities: texts }).transform((stored, context): FeaturePlan => {
  const { data, error } = planWith(stored.families, stored.activities.length).safeParse(stored);
  if (!error) return data as FeaturePlan;
  context.issues.push({ code: "custom", input: stored, path: error.issues[0].path });
  return z.NEVER;
});

const predictor = z.union(
  Array.from(ALGORITHMS.values(), ({ kind, stored }) => z.object({ kind: z.literal(kind), ...stored(STORED_FORMS) })),
);

const mention = z.object({ option: z.string(), value: z.union([z.string(), z.number()]).optional() });

const report = z.object({
  labels: z.object({ deviant: count, normal: count, unlabelled: count }),
  setAside: z.object({ running: count, beganEarlier: count, otherPeriods: count }).optional(),
  features: count,
  habits: count.optional(),
  quality: z.object({
    auc: share,
    low: share,
    high: share,
    deviants: count,
    against: z.enum(["normal", "unlabelled", "damaged"]),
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
  codedNotices: z
    .array(
      z.object({
        code: z.string(),
        fields: z.record(z.string(), z.unknown()),
        wording: z.array(z.union([z.string(), mention])),
      }),
    )
    .optional(),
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

/** Checks the JSON of a model file, and unpacks its arrays. */
export const storedModel: z.ZodType<Model> = z
  .object({
    learner: z.enum(LEARNERS),
    loss: z.enum(LOSSES),
    prefixes: z.int().min(1).optional(),
    seed: count,
    layout,
    plan,
    parts: z.array(z.object({ weight: z.number(), predictor })),
    calibration: z.object({ slope: z.number(), intercept: z.number() }),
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
    normality: storedNormality(plan).optional(),
    report,
  })
  .refine(({ parts, normality, calibration }) => (normality ? calibration.slope > 0 : parts.length > 0))
  .refine(({ baseline, plan }) => !baseline || baseline.columns.length === plan.attributes.length)
  .refine((model) => {
    const { length } = new Encoder(model.plan).features;
    const { present, quantiles } = model.profile;
    return (
      present.length === length &&
      quantiles.length === QUANTILES * length &&
      (!model.prefixProfiles || profilesFit(model.prefixProfiles, length)) &&
      model.parts.every((part) => algorithmOf(part.predictor).fits(part.predictor, length))
    );
  });
