import { workerData } from "piscina";
import { compiledKernels } from "../learners/kernels.ts";

compiledKernels(workerData);

export { runTrial as default } from "./trial.ts";
