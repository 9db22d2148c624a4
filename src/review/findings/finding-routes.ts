import type { Api } from "../../serve/api.ts";
import { filesOf } from "../import/part-files.ts";
import type { ReviewService } from "../review-service.ts";
import { entry } from "../schemas.ts";
import { StoredFiles } from "../store/files.ts";
import * as schemas from "./finding-schemas.ts";
import type { ReviewFindings } from "./review-findings.ts";

const REPORTS = [
  ["html", "text/html"],
  ["xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
] as const;

function attachment(name: string, type: string): Record<string, string> {
  return { "Content-Type": type, "Content-Disposition": `attachment; filename="${name}"` };
}

export function addFindingRoutes(api: Api, service: ReviewService, findings: ReviewFindings): void {
  const { filter, findingList, findingRequest, findingDetail, drawRequest, drawn, partyRequest, partyCases } = schemas;
  api.on(
    "get",
    "/api/findings",
    { summary: "The findings, the best first", query: filter, returns: findingList },
    ({ query }) => findings.ask("list", query),
  );
  api.on(
    "get",
    "/api/finding",
    { summary: "One finding, with a page of its cases", query: findingRequest, returns: findingDetail },
    async ({ query }) => {
      const { decisionLog } = service;
      const detail = await findings.ask("detail", query);
      const history = decisionLog.historyOfFinding(query.id);
      return { ...detail, history: history.map((made) => ({ ...made, undone: decisionLog.isUndone(made) })) };
    },
  );
  api.on(
    "get",
    "/api/finding/next",
    { summary: "A finding's next case, in a random order", query: drawRequest, returns: drawn },
    async ({ query }) => {
      const { case: id, ...rest } = await findings.ask("draw", query);
      return { ...rest, dossier: id === undefined ? undefined : service.caseDetailOf(id) };
    },
  );
  api.on(
    "get",
    "/api/party",
    { summary: "The cases of a person or a party", query: partyRequest, returns: partyCases },
    ({ query }) => findings.ask("party", query),
  );
  api.on(
    "post",
    "/api/conclusions",
    { summary: "Confirms, accepts or reopens a finding", body: schemas.conclusionRequest, returns: entry },
    ({ body }) => findings.conclude(body),
  );
  api.on(
    "post",
    "/api/controls",
    { summary: "Saves a finding as a control, or removes a control", body: schemas.controlRequest, returns: entry },
    ({ body }) => findings.changeControl(body),
  );
  api.on("get", "/api/export/controls.txt", { summary: "The controls file", returns: "text/plain" }, (_, c) =>
    c.body(service.decisionLog.controls() ?? "", 200, attachment("controls.txt", "text/plain; charset=utf-8")),
  );
  for (const [format, type] of REPORTS)
    api.on("get", `/api/export/findings.${format}`, { summary: "The report", returns: type }, async (_, c) => {
      const stored = new StoredFiles(service.store.folder);
      const files = filesOf(service.store.partsOf()).map((file) => ({ ...file, bytes: stored.sizeOf(file.sha256) }));
      const bytes = await findings.ask("report", { format, files });
      return c.body(new Uint8Array(bytes), 200, attachment(`findings.${format}`, type));
    });
}
