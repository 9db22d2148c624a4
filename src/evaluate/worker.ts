import "../jobs/worker.ts";
import { takingJobs } from "../jobs/sent-jobs.ts";
import { runTrial } from "./trial.ts";

export default takingJobs(runTrial);
