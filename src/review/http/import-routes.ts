import * as z from "zod";
import { NotFound } from "../../core/errors.ts";
import { type Api, bodyOf } from "../../serve/api.ts";
import * as schemas from "../import/import-schemas.ts";
import type { Importer } from "../import/importer.ts";
import { type State, state } from "../schemas.ts";

export const MOST_UPLOAD_BYTES = 2 ** 31;

export function addImportRoutes(api: Api, importer: Importer, currentState: () => State): void {
  api.on(
    "post",
    "/api/uploads",
    {
      summary: "Stores a log, a table or a labels file of up to 2 GB, for the routes that read one",
      query: schemas.upload.pick({ name: true }),
      body: "application/octet-stream",
      returns: schemas.upload,
    },
    ({ query }, c) => importer.files.add(query.name, bodyOf(c, MOST_UPLOAD_BYTES)),
  );
  api.on(
    "post",
    "/api/preview",
    { summary: "How an upload reads as a log", body: schemas.logFile, returns: schemas.preview },
    ({ body }) => importer.reader.preview(body),
  );
  api.on(
    "post",
    "/api/choices",
    {
      summary: "The current log's choices, as far as they fit an upload",
      body: schemas.logFile.omit({ choices: true }),
      returns: schemas.readChoices,
    },
    ({ body }) => importer.choicesFor(body),
  );
  api.on(
    "post",
    "/api/imports/plan",
    { summary: "What an import would add, change and remove", body: schemas.importRequest, returns: schemas.plan },
    ({ body }) => importer.plan(body),
  );
  api.on(
    "post",
    "/api/imports",
    { summary: "Commits an import, unless its plan has changed", body: schemas.commit, returns: schemas.importRecord },
    ({ body }) => importer.commit(body),
  );
  api.on("get", "/api/imports", { summary: "The imports, the latest first", returns: schemas.importHistory }, () =>
    importer.history(),
  );
  api.on(
    "post",
    "/api/imports/undo",
    { summary: "Takes back an import", body: schemas.importUndo, returns: schemas.importRecord },
    ({ body }) => importer.undo(body),
  );
  addShortcuts(api, importer, currentState);
}

/** The same imports in one request, for a program that needs no preview. */
function addShortcuts(api: Api, importer: Importer, currentState: () => State): void {
  const commit = async (request: schemas.Commit): Promise<schemas.ImportRecord> => {
    const record = await importer.commit(request);
    return { ...record, notices: [...record.warnings, ...record.notices] };
  };
  api.on(
    "post",
    "/api/log",
    { summary: "Replaces or extends the log without a preview", body: schemas.logRequest, returns: state },
    ({ body: { reviewer, holder, key, ...log } }) => commit({ log, reviewer, holder, key }).then(currentState),
  );
  api.on(
    "post",
    "/api/labels",
    { summary: "Imports a labels file without a preview", body: schemas.labelsRequest, returns: schemas.importRecord },
    ({ body: { reviewer, holder, key, ...labels } }) => commit({ labels, reviewer, holder, key }),
  );
  api.on(
    "post",
    "/api/labels/pasted",
    { summary: "Imports pasted ids without a preview", body: schemas.pasteRequest, returns: schemas.importRecord },
    ({ body }) => commit(body),
  );
  api.on(
    "post",
    "/api/labels/undo",
    {
      summary: "Takes back an import by its entries",
      body: schemas.labelsUndoRequest,
      returns: z.object({ undone: z.int() }),
    },
    async ({ body: { firstEntry, added, reviewer } }) => {
      if (!added) return { undone: 0 };
      const record = importer.history().find((made) => made.firstEntry === firstEntry && made.added === added);
      if (!record)
        throw new NotFound("unknown-import", "No import has these entries. See /api/imports.", { firstEntry, added });
      return { undone: record.undone ? 0 : (await importer.undo({ id: record.id, reviewer })).added };
    },
  );
}
