import { workerData } from "piscina";
import { compiledKernels } from "../../learners/kernels.ts";
import { revived } from "../../log/plain-log.ts";
import { type Assignment, study, type TrainingResult } from "./training-result.ts";

compiledKernels(workerData.kernels);
const log = revived(workerData.log);

export default function studyLog(assignment: Assignment): Promise<TrainingResult> {
  return study(log, assignment);
}
