export { runScoreJob as default } from "./score.ts";
export { wake } from "./worker.ts";
