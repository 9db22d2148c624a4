import { countCases } from "../normality/unusual/counting.ts";
import { takingJobs } from "./sent-jobs.ts";

export default takingJobs(countCases);

export function wake(): void {}
