import { countCases } from "../normality/unusual/counting.ts";
import { sendingErrors } from "./sent-errors.ts";

export default sendingErrors(countCases);

export function wake(): void {}
