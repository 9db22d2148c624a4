import { type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import type { Filter, FindingList } from "../../../src/review/findings/finding-schemas.ts";
import { adjust, go, linkTo, useRoute } from "../../common/route.ts";
import { useKeys } from "../../common/use-keys.ts";
import { filterText, useFilter } from "./finding-parts.tsx";

const NO_FILTER = { column: "", value: "", from: "", to: "" };

export function FilterBar({ columns, values, isKnownValue }: FindingList): ReactElement {
  const filter = useFilter();
  const { column = columns[0], value = "" } = filter;
  const { page } = useRoute();
  const field = useRef<HTMLInputElement>(null);
  // A date field keeps what is half typed, so clearing takes a new one.
  const [clearings, setClearings] = useState(0);
  const change = (changes: Filter): void => (page === "findings" ? adjust : go)("findings", { ...changes, at: "" });
  const clear = (): void => {
    change(NO_FILTER);
    setClearings(clearings + 1);
  };
  const leaveOnEnter = ({ key }: KeyboardEvent): void => {
    if (key !== "Enter") return;
    if (!isKnownValue && values[0]?.toLowerCase().includes(value.toLowerCase())) change({ value: values[0] });
    field.current?.blur();
  };
  useKeys({ "/": () => field.current?.focus(), escape: filterText(filter) ? clear : undefined });
  return (
    <search className="row">
      {column && (
        <>
          <select
            aria-label="Filter by"
            value={column}
            onChange={(event) => change({ column: event.target.value, value: "" })}
          >
            {[...new Set([...columns, column])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <input
            ref={field}
            type="search"
            aria-label="Value"
            placeholder={`Any ${column} (/)`}
            list="values"
            value={value}
            onChange={(event) => change({ column, value: event.target.value })}
            onKeyDown={leaveOnEnter}
          />
          <datalist id="values">
            {values.map((text) => (
              <option key={text} value={text} />
            ))}
          </datalist>
        </>
      )}
      {(["from", "to"] as const).map((end) => (
        <label key={end + clearings}>
          <span className="faint">{end}</span>{" "}
          <input
            type="date"
            max="9999-12-31"
            defaultValue={filter[end]}
            onChange={(event) => change({ [end]: event.target.value })}
          />
        </label>
      ))}
      {filterText(filter) && (
        <button type="button" className="quiet" onClick={clear}>
          Clear <kbd>Esc</kbd>
        </button>
      )}
      {value && isKnownValue && <a href={linkTo("party", filter)}>All cases of {value}</a>}
    </search>
  );
}
