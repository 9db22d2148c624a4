import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";
import { runJob } from "../learners/registry.ts";
import { takingJobs } from "./sent-jobs.ts";

compiledKernels(workerData);

export default takingJobs(runJob);

export function wake(): void {}
