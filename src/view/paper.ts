import { html } from "hono/html";

/** Markup. Text that is put into an `html` template is escaped, so a user's text stays text. */
export type Html = ReturnType<typeof html>;

/** For pages that are printed and filed. */
export const PAPER_STYLE = `
body { font: 10pt/1.4 system-ui, sans-serif; color: #111; background: #fff; max-width: 54rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 16pt; margin: 0; overflow-wrap: anywhere; }
h2 { font-size: 11pt; margin: 1.4em 0 0.3em; break-after: avoid; }
p { margin: 0.3em 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 0.15em 0.8em 0.15em 0; border-bottom: 1px solid #ccc; white-space: pre-wrap; overflow-wrap: break-word; }
.long { overflow-wrap: anywhere; max-width: 16em; }
.gap { display: inline-block; border: 1px dashed #111; padding: 0 0.4em; }
tr { break-inside: avoid; }
code { font-size: 8pt; word-break: break-all; }
.decision { border: 2px solid #111; padding: 0.5em 0.8em; margin-top: 1em; }
@page { margin: 15mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print { body { margin: 0; max-width: none; } }`;

/** For the head of a page that runs no script and asks for nothing. */
export const OFFLINE_HEAD = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;

/** A long word, such as a link, must break, or it pushes the columns beside it off the paper. */
function classOf(cell: unknown): string {
  return /\S{20}/.test(String(cell).replace(/<[^<>]*>/g, "")) ? "long" : "";
}

/** A table whose header repeats on each sheet of paper. `classes` has a class for any of the columns. */
export function paperTable(
  header: readonly string[],
  rows: readonly (readonly unknown[])[],
  classes: readonly (string | undefined)[] = [],
): Html {
  const names = header.map((name, at) => html`<th class="${classes[at] ?? classOf(name)}">${name}</th>`);
  const body = rows.map(
    (cells) =>
      html`<tr>${cells.map((cell, at) => html`<td class="${classes[at] ?? classOf(cell)}">${cell}</td>`)}</tr>`,
  );
  return html`<table><thead><tr>${names}</tr></thead>${body}</table>`;
}
