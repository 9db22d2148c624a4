import "../jobs/worker.ts";
import { sendingErrors } from "../jobs/sent-errors.ts";
import { runTrial } from "./trial.ts";

export default sendingErrors(runTrial);
