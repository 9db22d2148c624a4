import { deserialize } from "node:v8";
import { workerData } from "piscina";
import { sendingErrors } from "../../jobs/sent-errors.ts";
import { compiledKernels } from "../../learners/kernels.ts";
import { revived } from "../../log/plain-log.ts";
import { findingJobs } from "../findings/finding-jobs.ts";
import { adoptDerived } from "./derived.ts";
import { reasonJobs } from "./reason-cells.ts";
import { type RetrainingInput, retrain, surveyFor } from "./training-result.ts";

compiledKernels(workerData.kernels);
const log = revived(workerData.log);
adoptDerived(log, workerData.derived);

export const findings = sendingErrors(findingJobs(log, workerData.survey && deserialize(workerData.survey)));
export const reasons = reasonJobs(log);
export const survey = sendingErrors((input: RetrainingInput) => surveyFor(log, input));
export default sendingErrors((input: RetrainingInput) => retrain(log, input));
