import { runScoreJob } from "./score.ts";
import { takingJobs } from "./sent-jobs.ts";

export { wake } from "./worker.ts";

export default takingJobs(runScoreJob);
