import type { Database } from "../../serve/database.ts";
import type { Tallied, TallyStore } from "./control-state.ts";

export const TALLY_TABLE = `CREATE TABLE tallied (id INTEGER PRIMARY KEY, until REAL NOT NULL, json TEXT NOT NULL);
     CREATE INDEX tallied_by_time ON tallied (until)`;

export function storedTallies(database: Database): TallyStore {
  return {
    all: () => database.records<Tallied>("SELECT json FROM tallied ORDER BY id"),
    add(tallied) {
      const { time, now, span } = tallied;
      database.run("DELETE FROM tallied WHERE until < ?", now);
      database.run(
        "INSERT INTO tallied (until, json) VALUES (?, ?)",
        Math.max(time, now) + span,
        JSON.stringify(tallied),
      );
    },
  };
}
