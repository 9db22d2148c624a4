import * as z from "zod";

const bytes = z
  .string()
  .transform((text) => new Uint8Array(Buffer.from(text, "base64")).buffer)
  .refine(({ byteLength }) => byteLength % 4 === 0, { abort: true });
const floats = bytes.transform((buffer) => new Float32Array(buffer));

/** The schemas that stored data is made of. They are handed to learners and families, so that only loading needs zod. */
export const STORED_FORMS = {
  z: {
    array: z.array,
    boolean: z.boolean,
    enum: z.enum,
    int: z.int,
    number: z.number,
    object: z.object,
    string: z.string,
    tuple: z.tuple,
  },
  ints: bytes.transform((buffer) => new Int32Array(buffer)),
  floats,
  finiteFloats: floats.refine((values) => values.every(Number.isFinite)),
  texts: z.array(z.string()),
  count: z.int().min(0),
};

export type StoredForms = typeof STORED_FORMS;
