import "./worker.ts";

export { runScoreJob as default } from "./score.ts";
