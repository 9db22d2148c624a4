import { ByteWriter, type ColumnSource, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Table, TableColumn } from "./table.ts";

const TYPES: Record<TableColumn<never>["type"], Omit<SchemaElement, "name">> = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
  whole: { type: "INT32", repetition_type: "REQUIRED" },
  score: { type: "DOUBLE", repetition_type: "OPTIONAL" },
  decimal: { type: "DOUBLE", repetition_type: "OPTIONAL" },
  flag: { type: "BOOLEAN", repetition_type: "REQUIRED" },
};
/** Of a row group, which is all that is in memory at a time. */
const GROUP = { rows: 100_000, floats: 8_000_000 };

export async function* parquetChunks<Row>({ columns, floats, batches }: Table<Row>): AsyncGenerator<Uint8Array> {
  const floatNames = floats?.names ?? [];
  const schema: SchemaElement[] = [
    { name: "root", num_children: columns.length + floatNames.length },
    ...columns.map(({ name, type }) => ({ name, ...TYPES[type] })),
    ...floatNames.map((name): SchemaElement => ({ name, type: "FLOAT", repetition_type: "OPTIONAL" })),
  ];
  const bytes = new ByteWriter();
  const file = new ParquetWriter({ writer: bytes, schema, statistics: false });
  const written = (): Uint8Array => {
    const chunk = new Uint8Array(bytes.getBuffer());
    // The writer's offset goes on counting from the start of the file.
    bytes.index = 0;
    return chunk;
  };
  const groupRows = Math.min(GROUP.rows, Math.ceil(GROUP.floats / floatNames.length));
  const values = new Float32Array(groupRows * floatNames.length);
  let cells = columns.map((): unknown[] => []);
  let rows = 0;
  const writeGroup = async (): Promise<Uint8Array> => {
    const columnData: ColumnSource[] = [
      ...columns.map(({ name }, at) => ({ name, data: cells[at] })),
      ...floatNames.map((name, at) => ({
        name,
        data: withNulls(values.subarray(at * groupRows, at * groupRows + rows)),
      })),
    ];
    await file.write({ columnData, rowGroupSize: rows });
    [cells, rows] = [columns.map(() => []), 0];
    return written();
  };
  const add = (row: Row): void => {
    for (let at = 0; at < columns.length; at++) cells[at].push(columns[at].of(row));
    const ofRow = floats?.of(row) ?? [];
    for (let at = 0; at < ofRow.length; at++) values[at * groupRows + rows] = ofRow[at];
    rows++;
  };
  for await (const batch of batches) {
    for (const row of batch) {
      add(row);
      if (rows === groupRows) yield await writeGroup();
    }
  }
  if (rows) yield await writeGroup();
  await file.finish();
  yield written();
}

function withNulls(values: Float32Array): (number | null)[] {
  const cells = new Array<number | null>(values.length);
  for (let at = 0; at < values.length; at++) cells[at] = Number.isNaN(values[at]) ? null : values[at];
  return cells;
}
