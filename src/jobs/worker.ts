import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";

compiledKernels(workerData);

export { runJob as default } from "../learners/registry.ts";

export function wake(): void {}
