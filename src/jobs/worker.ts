import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";
import { runJob } from "../learners/registry.ts";
import { sendingErrors } from "./sent-errors.ts";

compiledKernels(workerData);

export default sendingErrors(runJob);

export function wake(): void {}
