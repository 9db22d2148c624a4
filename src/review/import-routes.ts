import * as z from "zod";
import { readLabels } from "../labels/label-file.ts";
import { type Api, bodyOf } from "../serve/api.ts";
import type { Desk } from "./desk.ts";
import * as schemas from "./import-schemas.ts";
import type { Intake } from "./intake.ts";
import { importLabels, importPasted, undoImport } from "./label-intake.ts";
import { type State, state } from "./schemas.ts";

export const MOST_UPLOAD_BYTES = 2 ** 31;

export function addImportRoutes(api: Api, desk: Desk, intake: Intake, currentState: () => State): void {
  api.on(
    "post",
    "/api/uploads",
    {
      summary: "Stores a log or a labels file of up to 2 GB, for the routes that read one",
      query: schemas.upload.pick({ name: true }),
      body: "application/octet-stream",
      returns: schemas.upload,
    },
    ({ query }, c) => intake.files.add(query.name, bodyOf(c, MOST_UPLOAD_BYTES)),
  );
  api.on(
    "post",
    "/api/preview",
    { summary: "How an upload reads as a log", body: schemas.logFile, returns: schemas.preview },
    ({ body }) => intake.preview(body),
  );
  api.on(
    "post",
    "/api/log",
    { summary: "Replaces or extends the log. Labels stay", body: schemas.logRequest, returns: state },
    ({ body }) => intake.load(body).then(currentState),
  );
  api.on(
    "post",
    "/api/labels",
    {
      summary: "Imports labels. They never overrule a reviewer",
      body: schemas.labelsRequest,
      returns: schemas.imported,
    },
    async ({ body: { reviewer, charset, sheet, ...upload } }) => {
      const labels = await readLabels(intake.files.pathOf(upload), { name: upload.name, charset, sheet });
      return importLabels(desk, desk.neededBook().log, labels, upload.name, reviewer);
    },
  );
  api.on(
    "post",
    "/api/labels/pasted",
    {
      summary: "Imports the ids of known deviants from free text",
      body: schemas.pasteRequest,
      returns: schemas.imported,
    },
    ({ body }) => importPasted(desk, body.text, body.reviewer),
  );
  api.on(
    "post",
    "/api/labels/undo",
    { summary: "Takes back an import", body: schemas.importUndoRequest, returns: z.object({ undone: z.int() }) },
    ({ body }) => ({
      undone: undoImport(desk, body.firstEntry, body.added, body.reviewer),
    }),
  );
  api.on(
    "post",
    "/api/choices",
    {
      summary: "The current log's choices, as far as they fit an upload",
      body: schemas.upload,
      returns: schemas.readChoices,
    },
    ({ body }) => intake.inheritedChoices(body),
  );
}
