import { type Kept, MemoryRecords, MOST_RECORDS, type Table } from "../../context/records.ts";
import type { Database } from "../../serve/database.ts";

const PREFIX = "context ";

/** The records across cases that a store holds. Each change is written within the transaction of its event. */
export function storedRecords(database: Database): MemoryRecords {
  const records = new MemoryRecords(MOST_RECORDS);
  const stored = database.records<[Table, string, Kept]>("SELECT json FROM facts WHERE name GLOB ?", `${PREFIX}*`);
  for (const [table, key, record] of stored) records.set(table, key, record);
  records.onChange = (table, key, record) => {
    const name = PREFIX + JSON.stringify([table, key]);
    if (record) database.run("REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify([table, key, record]));
    else database.run("DELETE FROM facts WHERE name = ?", name);
  };
  return records;
}
