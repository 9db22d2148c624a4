import { workerData } from "piscina";
import { sendingErrors } from "../../jobs/sent-errors.ts";
import { compiledKernels } from "../../learners/kernels.ts";
import { revived } from "../../log/plain-log.ts";
import { findingJobs } from "../findings/finding-jobs.ts";
import { type RetrainingInput, retrain } from "./training-result.ts";

compiledKernels(workerData.kernels);
const log = revived(workerData.log);

export const findings = sendingErrors(findingJobs(log));
export default sendingErrors((input: RetrainingInput) => retrain(log, input));
