import type { ReactElement, RefObject } from "react";

const KEYS = [
  ["D", "Deviant"],
  ["N", "Normal"],
  ["P", "Postpone"],
  ["M", "Write a note. Enter saves it, or it goes with the next answer"],
  ["U", "Undo the entry that the button names. Y confirms one from an earlier sitting"],
  ["G", "Switch between finding deviants and teaching the model"],
  ["J K", "Next and previous reason, or row of the table"],
  [". ,", "Next and previous event of that reason"],
  ["E", "Unfold or fold all events"],
  ["S", "Open the most similar labelled case"],
  ["R", "Printable report of this case"],
  ["/", "Search the cases"],
  ["Esc", "Leave a field, or go back from a case"],
  ["C A", "Confirm a finding, or accept it as harmless"],
  ["0 1 2 3 4 5", "Findings, Review, Cases, Insights, Export, Data"],
  ["T", "Light or dark"],
];

export function Help({ dialog }: { dialog: RefObject<HTMLDialogElement | null> }): ReactElement {
  return (
    <dialog ref={dialog} aria-label="Keys">
      <form method="dialog" className="stack">
        <h2>Keys</h2>
        <table className="ruled">
          <tbody>
            {KEYS.map(([keys, meaning]) => (
              <tr key={keys}>
                <th scope="row" className="keys">
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </th>
                <td>{meaning}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <button type="submit" className="push">
          Close
        </button>
      </form>
    </dialog>
  );
}
