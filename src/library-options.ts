import { names } from "./core/known-options.ts";
import { LEARNER_OPTIONS, type LearnerOption } from "./learners/registry.ts";

// The names of the options of the library's verbs. src/index.ts fails the type check until a new option is listed here.

const CHOICES = {
  ...names("caseColumn", "activityColumn", "timeColumn", "startColumn", "dateFormat", "timeUnit", "timeZone"),
  ...names("decimalMark", "ignore", "skipBadRows", "query", "objectType"),
};
const POLICY = names("missCost", "actionCost", "alarmsPerDay", "delay");
const SERVING = names("port", "host", "token");
const TRAINING = {
  ...names("labels", "prefixes", "learner", "loss", "labelFrequency", "encoding", "keep", "seed", "threads"),
  ...names(...(Object.keys(LEARNER_OPTIONS) as LearnerOption[]), "closedBy", "knownFrom"),
  ...names("partyColumn", "referenceColumn"),
};
const PICKING = names("count", "goal", "valueColumn", "strategy", "skip");
const WEBHOOK = names("webhook", "webhookSecret");
const MONITORING = {
  ...POLICY,
  ...WEBHOOK,
  ...names("model", "controls", "closedBy", "idle", "remember", "maxCases", "onNotice"),
};

const CHANGES = names("rename", "scale", "allowChanges");

export const TEXT = names("charset", "sheet", "name");
export const LOG = { ...CHOICES, ...names("like", "onNames") };
export const READ_LOG = { ...LOG, ...TEXT, ...names("join") };
export const INSPECT = names("closedBy");
export const LABEL = names("deviantIf", "deviantUnless", "closedBy", "partyColumn", "referenceColumn", "onNotice");
export const TRAIN = { ...TRAINING, ...names("labelColumn", "validationCases", "onHeldOut", "redis") };
export const SCORE = { ...CHANGES, ...names("model", "everyPrefix", "uncertainty", "closedBy") };
export const FEATURES = {
  ...CHANGES,
  ...names("model", "everyPrefix", "contributions", "closedBy"),
  ...names("encoding", "keep", "knownFrom", "partyColumn", "referenceColumn"),
};
export const JOBS = names("threads", "redis");
export const SUGGEST = { ...TRAIN, ...PICKING, ...CHANGES, ...names("model") };
export const FINDINGS = {
  ...JOBS,
  ...names("labels", "labelColumn", "keep", "knownFrom", "closedBy", "partyColumn", "referenceColumn"),
  ...names("controls", "valueColumn", "since", "count", "conclusions", "earlier"),
};
export const LOOP = { ...TRAINING, ...PICKING, ...names("onHeldOut", "redis", "oracle", "rounds", "moreCases") };
export const OVERVIEW = { ...CHANGES, ...names("model", "method", "samples", "count") };
export const EXPLAIN = { ...OVERVIEW, ...names("case", "prefix", "closedBy") };
export const EVALUATE = {
  ...TRAINING,
  ...POLICY,
  ...JOBS,
  ...names("labelColumn", "experiment", "split", "seeds", "top"),
  ...names("learners", "losses", "counts", "rounds", "start", "baseline"),
};
export const SAMPLE = names("out", "cases", "seed");
export const DEMO = { ...SERVING, ...names("store", "reviewer", "labels") };
export const REVIEW = {
  ...DEMO,
  ...CHOICES,
  ...names("controls", "charset", "sheet", "labelColumn", "keep", "knownFrom", "closedBy", "extend", "yes"),
  ...names("partyColumn", "referenceColumn", "valueColumn", "join"),
};
export const MONITOR = { ...MONITORING, ...names("keepEvents") };
export const SERVICE = {
  ...MONITORING,
  ...SERVING,
  ...names("redis", "store", "review", "stream", "partitions", "onResults", "join"),
};
export const WORKER = { ...JOBS, ...names("onNotice") };
