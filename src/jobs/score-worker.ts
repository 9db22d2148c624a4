import { runScoreJob } from "./score.ts";
import { sendingErrors } from "./sent-errors.ts";

export { wake } from "./worker.ts";

export default sendingErrors(runScoreJob);
