export { runJob as default } from "../learners/fit-job.ts";
