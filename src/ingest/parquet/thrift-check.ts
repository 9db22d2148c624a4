import { readVarInt } from "hyparquet/src/thrift.js";
import type { DataReader } from "hyparquet/src/types.js";

// The numbers of the types in Thrift's compact protocol.
const TYPE = { false: 2, byte: 3, long: 6, double: 7, binary: 8, list: 9, struct: 12 };
const LONG_LIST = 15;

/**
 * Throws unless the structure at a reader's place is all there. The library makes room for a list before it reads the
 * items, so a few bytes that claim long lists could fill the heap.
 */
export function checkStructure({ view, offset }: DataReader, mostBytes: number): void {
  const length = Math.min(mostBytes, view.byteLength - offset);
  skip({ view: new DataView(view.buffer, view.byteOffset + offset, length), offset: 0 }, TYPE.struct);
}

function skip(reader: DataReader, type: number): void {
  const byte = (): number => reader.view.getUint8(reader.offset++);
  if (type <= TYPE.byte) byte();
  else if (type <= TYPE.long) readVarInt(reader);
  else if (type === TYPE.double) reader.offset += 8;
  else if (type === TYPE.binary) reader.offset = (readVarInt(reader) >>> 0) + reader.offset;
  else if (type === TYPE.list) {
    const head = byte();
    const length = head >> 4 === LONG_LIST ? readVarInt(reader) : head >> 4;
    for (let item = 0; item < length; item++) {
      reader.view.getUint8(reader.offset);
      skip(reader, head & 15);
    }
  } else if (type === TYPE.struct) {
    for (let head = byte(); head & 15; head = byte()) {
      if (head >> 4 === 0) readVarInt(reader);
      // A field that is true or false has its value in its type.
      if ((head & 15) > TYPE.false) skip(reader, head & 15);
    }
  } else throw new Error("its structure has a part of an unknown type");
}
