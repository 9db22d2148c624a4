import "../jobs/worker.ts";

export { runTrial as default } from "./trial.ts";
