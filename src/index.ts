import { activeLearning as laxActiveLearning } from "./active/learning-loop.ts";
import { suggest as laxSuggest } from "./active/suggest.ts";
import { checkOptionNames, type OptionNames, strict, strictAlone } from "./core/known-options.ts";
import { demo as laxDemo } from "./demo.ts";
import { evaluate as laxEvaluate } from "./evaluate/evaluate.ts";
import { explain as laxExplain } from "./explain/explain.ts";
import { overview as laxOverview } from "./explain/overview.ts";
import { features as laxFeatures } from "./feature-table/features.ts";
import { findings as laxFindings } from "./findings/findings.ts";
import { logFromEvents as laxLogFromEvents, readLog as laxReadLog } from "./ingest/read-log.ts";
import { scoreInJobs as laxScoreInJobs } from "./jobs/score.ts";
import { train as laxTrain } from "./jobs/train.ts";
import { readLabels as laxReadLabels } from "./labels/label-file.ts";
import * as names from "./library-options.ts";
import { inspect as laxInspect } from "./log/inspect.ts";
import { score as laxScore } from "./model/score.ts";
import { serveMonitor as laxServeMonitor } from "./monitor/http/service.ts";
import { Monitor as LaxMonitor } from "./monitor/monitor.ts";
import type { MonitorOptions } from "./monitor/options.ts";
import { review as laxReview } from "./review/review.ts";
import { label as laxLabel } from "./rules/label-by-rule.ts";
import { sample as laxSample } from "./sample/sample.ts";
import { worker as laxWorker } from "./worker.ts";

export type { LoopOptions, LoopStep } from "./active/learning-loop.ts";
export type { Suggestion, Suggestions, SuggestOptions } from "./active/suggest.ts";
export { InputError } from "./core/errors.ts";
export type { Message, NoticeListener, WithNotices } from "./core/messages.ts";
export type { Progress, Reporter } from "./core/reporter.ts";
export type { DemoOptions } from "./demo.ts";
export type { EvaluateOptions, Evaluation } from "./evaluate/evaluate.ts";
export type { ExplainOptions, Explanation } from "./explain/explain.ts";
export type { Overview } from "./explain/overview.ts";
export type { Reason } from "./explain/reason.ts";
export type { FeatureColumn } from "./feature-table/columns.ts";
export type { FeaturesOptions, FeatureTable } from "./feature-table/features.ts";
export type { FeatureRow } from "./feature-table/value-rows.ts";
export type { Family } from "./features/registry.ts";
export type { Conclusion, Finding, FindingCase, Findings } from "./findings/finding.ts";
export type { FindingsOptions } from "./findings/findings.ts";
export type { EventRecord, ReadLogOptions } from "./ingest/read-log.ts";
export type { LogOptions } from "./ingest/settings.ts";
export type { ExecutorOptions } from "./jobs/executor.ts";
export type { CaseLabel, GivenLabel, Label, LabelList } from "./labels/labels.ts";
export type { LossName } from "./learners/loss.ts";
export type { LearnerName } from "./learners/registry.ts";
export type { AttributeSummary, CompletenessSummary, InspectOptions, LogSummary } from "./log/inspect.ts";
export type { EventLog, Layout } from "./log/log.ts";
export type { ChangeOptions } from "./model/changes/corrections.ts";
export type { Model } from "./model/model.ts";
export { loadModel, saveModel } from "./model/model-file.ts";
export type { TrainingReport } from "./model/report.ts";
export type { CaseScore, ScoreOptions, Scores } from "./model/score.ts";
export type { Uncertainty } from "./model/uncertainty.ts";
export type { DeliveryTotals } from "./monitor/delivery/memory-delivery.ts";
export type { PolicyOptions } from "./monitor/engine/policy.ts";
export type { Deliveries } from "./monitor/http/schemas.ts";
export type { MonitorService, ServiceOptions } from "./monitor/http/service.ts";
export { replay } from "./monitor/input/replay.ts";
export type { MonitorOptions } from "./monitor/options.ts";
export type { GivenOutcome, OutcomeReceipt, Precision } from "./monitor/outcomes/schemas.ts";
export type { Refused, Result as MonitorResult, Scored } from "./monitor/results.ts";
export type { Review, ReviewOptions } from "./review/review.ts";
export type { LabelOptions } from "./rules/label-by-rule.ts";
export type { Sample, SampleOptions } from "./sample/sample.ts";
export { describeModel } from "./training/describe.ts";
export type { TrainOptions } from "./training/options.ts";
export type { WorkerOptions } from "./worker.ts";

// Unknown options are refused here, at the surface. Within, verbs and commands hand whole option objects to each other.
export const activeLearning: typeof laxActiveLearning = strict("activeLearning", laxActiveLearning, names.LOOP);
export const demo: typeof laxDemo = strictAlone("demo", laxDemo, names.DEMO);
export const evaluate: typeof laxEvaluate = strict("evaluate", laxEvaluate, names.EVALUATE);
export const explain: typeof laxExplain = strict("explain", laxExplain, names.EXPLAIN);
export const features: typeof laxFeatures = strict("features", laxFeatures, names.FEATURES);
export const findings: typeof laxFindings = strict("findings", laxFindings, names.FINDINGS);
export const inspect: typeof laxInspect = strict("inspect", laxInspect, names.INSPECT);
export const label: typeof laxLabel = strict("label", laxLabel, names.LABEL);
export const logFromEvents: typeof laxLogFromEvents = strict("logFromEvents", laxLogFromEvents, names.LOG);
export const overview: typeof laxOverview = strict("overview", laxOverview, names.OVERVIEW);
export const readLabels: typeof laxReadLabels = strict("readLabels", laxReadLabels, names.TEXT);
export const readLog: typeof laxReadLog = strict("readLog", laxReadLog, names.READ_LOG);
export const review: typeof laxReview = strict("review", laxReview, names.REVIEW);
export const sample: typeof laxSample = strictAlone("sample", laxSample, names.SAMPLE);
export const score: typeof laxScore = strict("score", laxScore, names.SCORE);
export const scoreInJobs: typeof laxScoreInJobs = strict("scoreInJobs", laxScoreInJobs, {
  ...names.SCORE,
  ...names.JOBS,
});
export const serveMonitor: typeof laxServeMonitor = strictAlone("serveMonitor", laxServeMonitor, names.SERVICE);
export const suggest: typeof laxSuggest = strict("suggest", laxSuggest, names.SUGGEST);
export const train: typeof laxTrain = strict("train", laxTrain, names.TRAIN);
export const worker: typeof laxWorker = strictAlone("worker", laxWorker, names.WORKER);

/** Scores running cases event by event, and raises one alarm for each that looks like turning out deviant. */
export class Monitor extends LaxMonitor {
  constructor(options: MonitorOptions) {
    checkOptionNames("Monitor", options, names.MONITOR satisfies OptionNames<MonitorOptions>);
    super(options);
  }
}
