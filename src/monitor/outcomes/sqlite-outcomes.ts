import type { Database } from "../../serve/database.ts";
import type { Alarm } from "../engine/running-case.ts";
import { type DayTally, dayOf, type Outcome, type OutcomeStore, type ReportedOutcome } from "./outcome-store.ts";

/** Triggers keep the sums by day, so a page never counts the alarms. The last statement takes in an older store's. */
export const OUTCOME_TABLES = `
  CREATE TABLE alarms (id TEXT PRIMARY KEY, case_id TEXT NOT NULL, day INTEGER NOT NULL, outcome TEXT) WITHOUT ROWID;
  CREATE INDEX alarms_by_case ON alarms (case_id);
  CREATE TABLE alarm_days (day INTEGER PRIMARY KEY, alarms INTEGER NOT NULL, deviant INTEGER NOT NULL, normal INTEGER NOT NULL);
  CREATE TRIGGER count_alarm AFTER INSERT ON alarms BEGIN
    INSERT INTO alarm_days VALUES (new.day, 1, 0, 0) ON CONFLICT (day) DO UPDATE SET alarms = alarms + 1;
  END;
  CREATE TRIGGER count_outcome AFTER UPDATE OF outcome ON alarms BEGIN
    UPDATE alarm_days SET
      deviant = deviant + (new.outcome IS 'deviant') - (old.outcome IS 'deviant'),
      normal = normal + (new.outcome IS 'normal') - (old.outcome IS 'normal')
    WHERE day = new.day;
  END;
  INSERT OR IGNORE INTO alarms (id, case_id, day)
    SELECT json ->> '$.alarm.id', id, ifnull(unixepoch(substr(json ->> '$.alarm.time', 1, 10)), unixepoch()) / 86400
    FROM cases WHERE json ->> '$.alarm.id' IS NOT NULL`;

export class SqliteOutcomes implements OutcomeStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** To be called within a write. */
  add(alarm: Alarm): void {
    const insert = "INSERT OR IGNORE INTO alarms (id, case_id, day) VALUES (?, ?, ?)";
    this.#database.run(insert, alarm.id, JSON.stringify(alarm.case), dayOf(alarm));
  }

  async record(outcomes: readonly ReportedOutcome[]): Promise<number[]> {
    let counts: number[] = [];
    this.#database.write(() => {
      counts = outcomes.map(({ alarmId, case: id, outcome }) => {
        const [column, key] = alarmId === undefined ? ["case_id", JSON.stringify(id)] : ["id", alarmId];
        return this.#database.all(`UPDATE alarms SET outcome = ? WHERE ${column} = ? RETURNING id`, outcome, key)
          .length;
      });
    });
    return counts;
  }

  async outcomesOf(alarmIds: readonly string[]): Promise<(Outcome | undefined)[]> {
    const query =
      "SELECT outcome FROM json_each(?) AS asked LEFT JOIN alarms ON alarms.id = asked.value ORDER BY asked.key";
    return this.#database
      .all<{ outcome: Outcome | null }>(query, JSON.stringify(alarmIds))
      .map(({ outcome }) => outcome ?? undefined);
  }

  async days(): Promise<DayTally[]> {
    return this.#database.all("SELECT * FROM alarm_days ORDER BY day");
  }
}
