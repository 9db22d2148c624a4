import { workerData } from "piscina";
import { compiledKernels } from "../../learners/kernels.ts";
import { revived } from "../../log/plain-log.ts";
import { type RetrainingInput, retrain, type TrainingResult } from "./training-result.ts";

compiledKernels(workerData.kernels);
const log = revived(workerData.log);

export default function trainOnLog(input: RetrainingInput): Promise<TrainingResult> {
  return retrain(log, input);
}
