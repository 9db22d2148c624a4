import type { ReactElement } from "react";
import { counted } from "../../src/core/words.ts";
import { withQuery } from "../common/api.ts";
import { Card, Page } from "../common/parts.tsx";
import { useStored } from "../common/use-stored.ts";
import { useSession } from "./session.ts";

export function ExportPage(): ReactElement {
  const { counts, log, model, store } = useSession().state;
  const [excel, setExcel] = useStored<string>(localStorage, "excel", "");
  const meaning =
    model && !model.against ? " No label has shaped the scores yet, so the verdict “deviant” means only unusual." : "";
  const files = [
    [
      "findings.html",
      "Report of the findings",
      "The scope, each finding with its cases, and your conclusions, to print and sign.",
      log,
    ],
    ["findings.xlsx", "Workbook of the findings", "A summary, and a sheet for each finding.", log],
    [
      "labels.csv",
      "Labels",
      `${counted(counts.deviant + counts.normal, "label")}, also of cases that are no longer in the log. offpath train reads this file.`,
      true,
    ],
    [
      "scores.csv",
      "Scores with reasons",
      `Every case, the highest score first. Flagged cases and the top 5,000 have their three main reasons.${meaning}`,
      model,
    ],
    [
      "history.csv",
      "Decision history",
      "Every answer, note and undo, with who, when, and the hashes of the model and the log.",
      true,
    ],
    [
      "model.json",
      "Current model",
      "For offpath score and offpath explain. It holds activity names and common values, but no case.",
      model,
    ],
  ] as const;
  return (
    <Page>
      <div className="stack narrow">
        <h1>Export</h1>
        <Card title="Files">
          <table className="ruled exports">
            <tbody>
              {files.map(([name, title, text, ready]) => (
                <tr key={name}>
                  <th scope="row">
                    <b>{title}</b>
                    <br />
                    <span className="faint">{text}</span>
                  </th>
                  <td className="number">
                    {ready ? (
                      <a className="button" href={withQuery(`/api/export/${name}`, { excel })} download>
                        {name}
                      </a>
                    ) : (
                      <span className="faint">needs a {log ? "model" : "log"}</span>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <label>
            <input type="checkbox" checked={!!excel} onChange={(event) => setExcel(event.target.checked ? "1" : "")} />{" "}
            Mark the tables as UTF-8, so that Excel shows accents rightly
          </label>
        </Card>
        <Card title="Report of one case">
          <p className="faint">
            The evidence, the decision and its history, and the hashes of the log and the model, on a page to print or
            save. <kbd>R</kbd> opens it from any case.
          </p>
          <form className="row" action="/api/export/report.html" target="_blank" rel="noopener">
            <input name="case" required aria-label="Case id" placeholder="Case id" />
            <button type="submit">Open the report</button>
          </form>
        </Card>
        <p className="faint">
          Everything is kept in <code>{store}</code>. To back it up, stop offpath and copy that folder.
        </p>
      </div>
    </Page>
  );
}
