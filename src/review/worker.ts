import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";
import { revived } from "../log/plain-log.ts";
import { type Assignment, type Study, study } from "./study.ts";

compiledKernels(workerData.kernels);
const log = revived(workerData.log);

export default function studyLog(assignment: Assignment): Promise<Study> {
  return study(log, assignment);
}
