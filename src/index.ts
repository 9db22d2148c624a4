import { collectBeforeExit } from "./core/before-exit.ts";

export { activeLearning, type LoopOptions, type LoopStep } from "./active/learning-loop.ts";
export { type Suggestion, type Suggestions, type SuggestOptions, suggest } from "./active/suggest.ts";
export { InputError } from "./core/errors.ts";
export type { Progress, Reporter } from "./core/reporter.ts";
export { type DemoOptions, demo } from "./demo.ts";
export { type EvaluateOptions, type Evaluation, evaluate } from "./evaluate/evaluate.ts";
export { type ExplainOptions, type Explanation, explain } from "./explain/explain.ts";
export type { Reason } from "./explain/explainer.ts";
export { type Overview, overview } from "./explain/overview.ts";
export type { Family } from "./features/plan.ts";
export type { CrewOptions } from "./jobs/crew.ts";
export { scoreInJobs } from "./jobs/score.ts";
export { train } from "./jobs/train.ts";
export { type LabelOptions, label } from "./labels/label-by-rule.ts";
export { readLabels } from "./labels/label-file.ts";
export type { CaseLabel, GivenLabel, Label, LabelList } from "./labels/labels.ts";
export type { LossName } from "./learners/loss.ts";
export {
  type AttributeSummary,
  type CompletenessSummary,
  type InspectOptions,
  inspect,
  type LogSummary,
} from "./log/inspect.ts";
export type { EventLog, Layout } from "./log/log.ts";
export { type EventRecord, logFromEvents, type ReadLogOptions, readLog } from "./log/read-log.ts";
export type { LogOptions } from "./log/settings.ts";
export { describeModel } from "./model/describe.ts";
export type { Model, TrainingReport } from "./model/model.ts";
export { loadModel, saveModel } from "./model/model-file.ts";
export type { LearnerName, TrainOptions } from "./model/options.ts";
export { type CaseScore, type ScoreOptions, type Scores, score } from "./model/score.ts";
export type { Uncertainty } from "./model/uncertainty.ts";
export { Monitor } from "./monitor/monitor.ts";
export type { MonitorOptions } from "./monitor/options.ts";
export type { PolicyOptions } from "./monitor/policy.ts";
export { replay } from "./monitor/replay.ts";
export type { Refused, Result as MonitorResult, Scored } from "./monitor/results.ts";
export { type MonitorService, type ServiceOptions, serveMonitor } from "./monitor/service.ts";
export { type Review, type ReviewOptions, review } from "./review/review.ts";
export { type Sample, type SampleOptions, sample } from "./sample/sample.ts";
export { type WorkerOptions, worker } from "./worker.ts";

process.once("beforeExit", collectBeforeExit);
