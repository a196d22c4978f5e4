/** Takes the container of docs/reference/format.md apart, and puts it together with fresh CRCs. */
import assert from "node:assert/strict";
import { crc32 } from "node:zlib";

const SIGNATURE = Buffer.from("8954524e0d0a1a0a", "hex");

export class Cursor {
  at = 0;

  constructor(bytes) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get left() {
    return this.bytes.length - this.at;
  }

  take(count) {
    assert.ok(count <= this.left, "a field runs past the end");
    return this.bytes.subarray(this.at, (this.at += count));
  }

  u16 = () => this.take(2).readUInt16LE();
  i16 = () => this.take(2).readInt16LE();
  u32 = () => this.take(4).readUInt32LE();
  doubles = (count) => Array.from({ length: count }, () => this.take(8).readDoubleLE());
  sized = () => this.take(this.u32());
  text = () => this.sized().toString();
}

export const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const sized = (bytes) => Buffer.concat([u32(bytes.length), bytes]);

/** The sections before END, each with a copy of its payload. */
export function splitSections(file, signature = SIGNATURE) {
  const cursor = new Cursor(file);
  assert.deepEqual(cursor.take(8), signature);
  assert.equal(cursor.u32(), 1);
  const sections = [];
  for (;;) {
    const start = cursor.at;
    const [tag, codec] = [cursor.take(4).toString("latin1"), cursor.take(4).toString("latin1")];
    const [flags, payload] = [cursor.u32(), Buffer.from(cursor.sized())];
    assert.equal(crc32(file.subarray(start, cursor.at)), cursor.u32(), `the CRC of ${tag}`);
    if (tag === "END ") {
      assert.deepEqual([codec, payload, cursor.left], ["none", u32(sections.length), 0]);
      return sections;
    }
    sections.push({ tag, codec, flags, payload });
  }
}

export function joinSections(sections, { version = 1, count = sections.length, signature = SIGNATURE } = {}) {
  const end = { tag: "END ", codec: "none", flags: 1, payload: u32(count) };
  const parts = [...sections, end].flatMap(({ tag, codec, flags, payload }) => {
    const fields = Buffer.concat([Buffer.from(tag + codec, "latin1"), u32(flags), sized(payload)]);
    return [fields, u32(crc32(fields))];
  });
  return new Uint8Array(Buffer.concat([signature, u32(version), ...parts]));
}

/** The file after `change` has had its way with the first section of that tag. */
export function withSection(file, tag, change) {
  const sections = splitSections(file);
  change(sections.find((section) => section.tag === tag));
  return joinSections(sections);
}
