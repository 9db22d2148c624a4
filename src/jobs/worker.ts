import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";

compiledKernels(workerData);

export { runJob as default } from "../learners/fit-job.ts";

export function wake(): void {}
