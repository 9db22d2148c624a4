import { setImmediate } from "node:timers/promises";
import type { Context } from "hono";
import { stream } from "hono/streaming";
import * as z from "zod";
import { NotFound } from "../../core/errors.ts";
import { inBatches } from "../../core/files/write-file.ts";
import { labelLines } from "../../labels/label-file.ts";
import type { Api } from "../../serve/api.ts";
import type { Importer } from "../import/importer.ts";
import { insightsOf } from "../insights/insights.ts";
import type { ReviewService } from "../review-service.ts";
import * as schemas from "../schemas.ts";
import { caseReport } from "./case-report.ts";
import { caseTable } from "./case-table.ts";
import { historyLines, neededModel, scorePieces } from "./exports.ts";
import { addImportRoutes, MOST_UPLOAD_BYTES } from "./import-routes.ts";

function download(c: Context, name: string, pieces: Iterable<string | Uint8Array>): Response {
  const isTable = name.endsWith(".csv");
  c.header("Content-Type", `${isTable ? "text/csv" : "application/json"}; charset=utf-8`);
  c.header("Content-Disposition", `attachment; filename="${name}"`);
  return stream(c, async (body) => {
    // Excel reads a file without this mark in the machine's own encoding.
    if (isTable && c.req.query("excel") !== undefined) await body.write("\ufeff");
    for (const piece of pieces) {
      if (body.aborted) return;
      await body.write(piece);
      // Reviewers get their turn while a long export is worked out.
      await setImmediate();
    }
  });
}

export function addReviewRoutes(api: Api, service: ReviewService, importer: Importer): void {
  const { entry, state, caseRequest } = schemas;
  const currentState = (): schemas.State => ({ ...service.state(), mostUploadBytes: MOST_UPLOAD_BYTES });
  api.on("get", "/api/state", { summary: "The log, the model and the counts", returns: state }, currentState);

  addImportRoutes(api, importer, currentState);

  api.on(
    "post",
    "/api/next",
    { summary: "The case to review, the same until it is answered", body: schemas.nextRequest, returns: schemas.next },
    ({ body }) => service.next(body),
  );
  api.on(
    "post",
    "/api/decisions",
    { summary: "Records a decision, and answers once it is on disk", body: schemas.decision, returns: entry },
    ({ body }) => service.decide(body),
  );
  api.on(
    "get",
    "/api/undoable",
    { summary: "The entry that an undo would take back", query: schemas.undoableRequest, returns: schemas.undoable },
    ({ query }) => ({ entry: service.undoable(query) }),
  );
  api.on(
    "post",
    "/api/undo",
    { summary: "Takes back one of the reviewer's decisions", body: schemas.undoRequest, returns: entry },
    ({ body }) => service.undo(body),
  );
  api.on(
    "post",
    "/api/referrals",
    { summary: "Queues a running case from a monitor", body: schemas.referral, returns: entry },
    ({ body }) => service.refer(body),
  );

  api.on("get", "/api/case", { summary: "One case", query: caseRequest, returns: schemas.caseDetail }, ({ query }) =>
    service.caseDetailOf(query.case),
  );
  api.on(
    "get",
    "/api/cases",
    { summary: "Searches, filters and sorts the cases", query: schemas.tableRequest, returns: schemas.table },
    ({ query }) => caseTable(service, query),
  );
  api.on(
    "get",
    "/api/insights",
    { summary: "Progress, estimates, global reasons and the process map", returns: schemas.insights },
    () => insightsOf(service),
  );

  const query = z.object({ excel: z.string().optional().describe("If given, the file starts with a byte order mark") });
  const tables: [name: string, summary: string, pieces: () => Iterable<string | Uint8Array>][] = [
    ["labels.csv", "The labels, as train reads them", () => inBatches(labelLines(service.decisionLog.labels()))],
    [
      "scores.csv",
      "Every case's score, with reasons for the high ones",
      () => scorePieces(service, neededModel(service)),
    ],
    ["history.csv", "Every entry of the history", () => inBatches(historyLines(service))],
  ];
  for (const [name, summary, pieces] of tables)
    api.on("get", `/api/export/${name}`, { summary, query, returns: "text/csv" }, (_, c) =>
      download(c, name, pieces()),
    );
  api.on("get", "/api/export/model.json", { summary: "The current model", returns: "application/json" }, (_, c) =>
    download(c, "model.json", [neededModel(service).file]),
  );
  api.on(
    "get",
    "/api/export/report.html",
    { summary: "A printable report of one case", query: caseRequest, returns: "text/html" },
    ({ query }, c) => {
      try {
        return c.html(caseReport(service, query.case));
      } catch (error) {
        // A person who has mistyped an id gets a sentence, and a program its JSON.
        if (error instanceof NotFound && c.req.header("accept")?.includes("text/html"))
          return c.text(error.message, 404);
        throw error;
      }
    },
  );
}
