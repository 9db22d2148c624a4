// The entry "offpath/report". It stands apart from the main entry because its charts take long to load.
export { htmlReport } from "./evaluate/report/html-report.ts";
export type { ReportFile, ReportOptions } from "./findings/report/contents.ts";
export { findingsHtml } from "./findings/report/html-report.ts";
export { findingsWorkbook } from "./findings/report/workbook.ts";
