// Plain data in a file: what `node:v8` makes of it, then the bytes of its typed arrays, then a checksum of both.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { DefaultDeserializer, DefaultSerializer } from "node:v8";
import { crc32 } from "node:zlib";

const KINDS = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
/** So much is summed and written in one turn of the event loop. */
const SLICE_BYTES = 1 << 22;

function* slicesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Generator<Uint8Array> {
  for (let at = 0; at < byteLength; at += SLICE_BYTES)
    yield new Uint8Array(buffer, byteOffset + at, Math.min(SLICE_BYTES, byteLength - at));
}

/** Leaves the arrays where they are. Node's own serializer would copy them all into one buffer, and again out of it. */
class Packer extends DefaultSerializer {
  readonly arrays: ArrayBufferView[] = [];

  _writeHostObject(array: ArrayBufferView): void {
    this.writeUint32(KINDS.findIndex((kind) => array instanceof kind));
    this.writeDouble(array.byteLength);
    this.arrays.push(array);
  }
}

/** The bytes of the file for `value`. */
export async function* packed(value: unknown): AsyncGenerator<Uint8Array> {
  const packer = new Packer();
  packer.writeHeader();
  packer.writeValue(value);
  const outline = packer.releaseBuffer();
  let checksum = 0;
  for (const part of [Uint32Array.of(outline.length, crc32(outline)), outline, ...packer.arrays]) {
    for (const slice of slicesOf(part)) {
      checksum = crc32(slice, checksum);
      yield slice;
    }
  }
  yield* slicesOf(Uint32Array.of(checksum));
}

/** The value in a file, with its arrays in memory of the given kind. It throws if the file is not whole. */
export function unpacked(path: string, Memory: ArrayBufferConstructor | SharedArrayBufferConstructor): unknown {
  const file = openSync(path, "r");
  let checksum = 0;
  const check = (holds: boolean): void => {
    if (!holds) throw new Error(`${path} is damaged.`);
  };
  const next = (length: number): ArrayBuffer => {
    check(length <= fstatSync(file).size);
    const memory = new Memory(length);
    for (const slice of slicesOf(new DataView(memory))) {
      check(readSync(file, slice) === slice.length);
      checksum = crc32(slice, checksum);
    }
    return memory as ArrayBuffer;
  };
  class Unpacker extends DefaultDeserializer {
    _readHostObject(): ArrayBufferView {
      return new KINDS[this.readUint32()](next(this.readDouble()));
    }
  }
  try {
    const [length, outlineChecksum] = new Uint32Array(next(8));
    const outline = Buffer.from(next(length));
    // V8 trusts what it reads, so this comes first.
    check(crc32(outline) === outlineChecksum);
    const unpacker = new Unpacker(outline);
    unpacker.readHeader();
    const value = unpacker.readValue();
    check(checksum === new Uint32Array(next(4))[0]);
    return value;
  } finally {
    closeSync(file);
  }
}
