/** A patch as bytes. docs/reference/patch-format.md defines them. */
import type { InstanceId } from "../instances/ids.js";
import { concatenated } from "../runtime/arrays.js";
import { TerraneError } from "../runtime/error.js";
import { crcOf } from "../runtime/hashes.js";
import type { Argument } from "../runtime/host.js";
import { areaOf } from "../runtime/rects.js";
import { rectArgs } from "../runtime/values.js";
import { decoded, deltaOf, encoded, type Basis, type Delta } from "./delta.js";
import { corrupt } from "./ground.js";
import { PROBES, type Likeness, type Lineage } from "./kinship.js";
import { MAP_NAMES } from "./maps.js";
import { FIELD_KEYS, type Operation } from "./operations.js";

const SIGNATURE = [0x89, 0x54, 0x52, 0x50];
const VERSION = 1;
const KINDS = [
  "delta",
  "field",
  "names",
  "map",
  "layer",
  "soil",
  "range",
  "whole",
  "grow",
  "shrink",
  "instance",
] as const;
/** The flags of an operation. */
const [GUARDED, FILLED, ADDS, BRINGS] = [1, 2, 4, 8];

/** As `TRN_MAX_IMAGES`. */
const MOST_IMAGES = 4096;
const [LONG_BYTES, MOST_PACKED_SAMPLES] = [2 ** 20, 2 ** 17];

export interface Heading extends Lineage {
  isWorld: boolean;
  /** Random for each editor. 16 hexadecimal digits. */
  author: string;
  /** Counts its author's patches. */
  number: number;
}

const SIZES = { Uint8: 1, Uint16: 2, Uint32: 4, Int32: 4, Float32: 4, Float64: 8 };
type Type = keyof typeof SIZES;

class Writer {
  readonly parts: Uint8Array[] = [];

  put(type: Type, ...values: number[]): this {
    const view = new DataView(new ArrayBuffer(SIZES[type] * values.length));
    for (const [i, value] of values.entries()) view[`set${type}`](SIZES[type] * i, value, true);
    this.parts.push(new Uint8Array(view.buffer));
    return this;
  }

  hex(digits: string): this {
    return this.put("Uint32", parseInt(digits.slice(0, 8), 16), parseInt(digits.slice(8), 16));
  }

  sized(bytes: Uint8Array): this {
    this.put("Uint32", bytes.length).parts.push(bytes);
    return this;
  }

  names(names: readonly string[]): this {
    this.put("Uint16", names.length);
    for (const name of names) this.sized(new TextEncoder().encode(name));
    return this;
  }
}

class Reader {
  readonly isLong: boolean;
  #left: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#left = bytes;
    this.isLong = bytes.length > LONG_BYTES;
  }

  get isDone(): boolean {
    return this.#left.length === 0;
  }

  #take(length: number): Uint8Array {
    if (length > this.#left.length) throw corrupt("states more than it holds");
    const bytes = this.#left.subarray(0, length);
    this.#left = this.#left.subarray(length);
    return bytes;
  }

  get(type: Type, least = -Number.MAX_VALUE, most = Number.MAX_VALUE): number {
    const { buffer, byteOffset } = this.#take(SIZES[type]);
    const value = new DataView(buffer, byteOffset)[`get${type}`](0, true);
    if (!(value >= least && value <= most)) throw corrupt(`has ${value} where it cannot`);
    return value;
  }

  hex(): string {
    return [0, 1].map(() => this.get("Uint32").toString(16).padStart(8, "0")).join("");
  }

  /** A copy, since the caller may reuse its buffer. */
  sized(): Uint8Array {
    return new Uint8Array(this.#take(this.get("Uint32")));
  }

  names(): string[] {
    return Array.from({ length: this.get("Uint16", 0, 256) }, () =>
      new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.sized()),
    );
  }

  choice<T>(choices: readonly T[], what: string): T {
    const index = this.get("Uint8");
    if (index < choices.length) return choices[index] as T;
    throw unsupported(`${what} number ${index}`);
  }
}

function unsupported(what: string): TerraneError {
  return new TerraneError("patch_unsupported", `The patch needs ${what}, which this release does not know.`, {
    advice: "Update Terrane.",
  });
}

function putDelta(out: Writer, delta: Delta, frame: Argument[]): void {
  const { columns, rows, base, height, biomeNames, layers = [] } = delta.basis;
  if (columns > 0)
    out
      .put("Uint16", columns, rows)
      .put("Float64", base, height)
      .put("Uint16", layers.length)
      .put("Uint32", ...layers.flat());
  out.names(delta.maps.includes("biome") ? biomeNames : []).sized(encoded(delta, frame));
}

/** @param world The basis of the world, if the patch is for one. */
function getDelta(from: Reader, guarded: boolean, frame: Argument[], world: Basis | undefined): Delta {
  const grid = world ?? {
    columns: from.get("Uint16", 2),
    rows: from.get("Uint16", 2),
    base: from.get("Float64"),
    height: from.get("Float64", Number.MIN_VALUE),
    layers: Array.from({ length: from.get("Uint16") }, (): [number, number] => [
      from.get("Uint32"),
      from.get("Uint32"),
    ]),
  };
  const basis = { ...grid, biomeNames: from.names() };
  const bytes = from.sized();
  const delta = { ...deltaOf(decoded(bytes, guarded, frame), basis, frame), guarded };
  // A world's sweep waits on leaves that are not loaded, and as bytes it takes a tenth of the room. Each leaf under a
  // delta unpacks all of it, so a wide one stays as it is.
  const staysPacked = world && from.isLong && !delta.items && areaOf(delta.rect) <= MOST_PACKED_SAMPLES;
  return staysPacked ? { ...delta, blocks: [], packed: bytes, isOneSided: !guarded } : delta;
}

function putOperation(out: Writer, operation: Operation, frame: Argument[]): void {
  const start = (flags: number): Writer => {
    const expected = "expected" in operation ? operation.expected : undefined;
    const images = ("images" in operation ? operation.images : undefined) ?? [];
    const more = (expected === undefined ? 0 : GUARDED) | (images.length > 0 ? BRINGS : 0);
    out.put("Uint8", KINDS.indexOf(operation.kind), flags | more);
    if (expected !== undefined) out.put("Uint32", expected);
    if (images.length > 0) out.put("Uint16", images.length);
    for (const image of images) out.sized(image);
    return out;
  };
  switch (operation.kind) {
    case "delta":
      putDelta(start(operation.guarded ? GUARDED : 0), operation, frame);
      return;
    case "field":
      start(0).put("Uint8", FIELD_KEYS.indexOf(operation.key)).sized(operation.value);
      return;
    case "names":
      start(0).names(operation.names);
      return;
    case "map":
      start((operation.guarded ? GUARDED : 0) | (operation.present ? FILLED : 0)).put(
        "Uint8",
        MAP_NAMES.indexOf(operation.name),
      );
      return;
    case "layer":
      start((operation.header ? FILLED : 0) | (operation.index === undefined ? 0 : ADDS)).put(
        "Uint32",
        operation.label,
      );
      if (operation.index !== undefined) out.put("Uint16", operation.index);
      if (operation.header) out.sized(operation.header);
      return;
    case "soil":
      start(operation.delta ? FILLED : 0);
      if (operation.delta) out.sized(operation.delta);
      return;
    case "range":
      start(0).put("Float64", operation.base, operation.height);
      return;
    case "whole":
      start(0).sized(operation.snapshot);
      return;
    case "grow":
      putDelta(start(0).put("Int32", operation.x, operation.z), operation.delta, frame);
      return;
    case "instance": {
      const [layer, generation, x, z, low, high] = operation.id;
      start(operation.forgets ? 0 : FILLED)
        .put("Uint32", layer, generation)
        .put("Float64", x, z)
        .put("Uint32", low, high);
      putDelta(out, { ...operation.delta, guarded: true }, frame);
      return;
    }
    case "shrink":
      start(operation.rect ? FILLED : 0).put("Int32", operation.x, operation.z);
      if (operation.rect) out.put("Uint16", ...(rectArgs(operation.rect) as number[]));
  }
}

function getOperation(from: Reader, frame: Argument[], world: Basis | undefined): Operation {
  const [kind, flags] = [
    from.choice(KINDS, "operation"),
    from.get("Uint8", 0, GUARDED | FILLED | ADDS | BRINGS),
  ];
  const [guarded, filled] = [(flags & GUARDED) !== 0, (flags & FILLED) !== 0];
  const expected = guarded && kind !== "delta" && kind !== "map" ? from.get("Uint32") : undefined;
  const images = Array.from({ length: flags & BRINGS ? from.get("Uint16", 1, MOST_IMAGES) : 0 }, () =>
    from.sized(),
  );
  const tile = (): { x: number; z: number } => ({ x: from.get("Int32"), z: from.get("Int32") });
  switch (kind) {
    case "delta":
      return getDelta(from, guarded, frame, world);
    case "field":
      return { kind, key: from.choice(FIELD_KEYS, "field"), value: from.sized(), images, expected };
    case "names":
      return { kind, names: from.names() };
    case "map":
      return { kind, name: from.choice(MAP_NAMES, "map"), present: filled, guarded };
    case "layer": {
      const [label, index] = [from.get("Uint32"), flags & ADDS ? from.get("Uint16") : undefined];
      return { kind, label, index, header: filled ? from.sized() : null, images, expected };
    }
    case "soil":
      if (expected === undefined) throw corrupt("does not say which soil it changes");
      return { kind, delta: filled ? from.sized() : null, expected };
    case "range":
      return { kind, base: from.get("Float64"), height: from.get("Float64"), expected };
    case "whole":
      return { kind, snapshot: from.sized(), expected };
    case "grow":
      return { kind, ...tile(), delta: getDelta(from, false, frame, world) };
    case "instance": {
      const types = ["Uint32", "Uint32", "Float64", "Float64", "Uint32", "Uint32"] as const;
      const id = types.map((type) => from.get(type)) as InstanceId;
      return { kind, id, forgets: !filled, delta: getDelta(from, true, frame, world), expected };
    }
    case "shrink":
      return {
        kind,
        ...tile(),
        rect: filled
          ? { x0: from.get("Uint16"), z0: from.get("Uint16"), x1: from.get("Uint16"), z1: from.get("Uint16") }
          : null,
      };
  }
}

export function writePatch(
  heading: Heading,
  operations: readonly Operation[],
  frame: Argument[],
): Uint8Array<ArrayBuffer> {
  const out = new Writer().put("Uint8", ...SIGNATURE, VERSION, Number(heading.isWorld));
  out
    .hex(heading.author)
    .put("Uint32", heading.number)
    .hex(heading.id)
    .put("Uint8", heading.likenesses.length);
  for (const { shape, base, height, probes } of heading.likenesses)
    out
      .put("Uint32", shape)
      .put("Float32", base, height)
      .put("Uint16", ...probes);
  for (const operation of operations) putOperation(out, operation, frame);
  const bytes = concatenated([...out.parts, new Uint8Array(4)]);
  new DataView(bytes.buffer).setUint32(bytes.length - 4, crcOf(bytes.subarray(0, -4)), true);
  return bytes;
}

/** Checks the whole, and reads the heading. The operations mean something only on the terrain that it names. */
export function readPatch(
  bytes: Uint8Array,
): Heading & { operations(frame: Argument[], basis: Basis): Operation[] } {
  if (SIGNATURE.some((byte, i) => byte !== bytes[i]))
    throw corrupt("does not begin as one that takePatch made");
  if (new Reader(bytes.subarray(-4)).get("Uint32") !== crcOf(bytes.subarray(0, -4)))
    throw corrupt("is damaged or cut short: its checksum does not match");
  const from = new Reader(bytes.subarray(SIGNATURE.length, -4));
  const version = from.get("Uint8");
  if (version !== VERSION) throw unsupported(`version ${version} of the format`);
  const isWorld = from.choice([false, true], "kind of terrain");
  const [author, number, id] = [from.hex(), from.get("Uint32"), from.hex()];
  const likenesses = Array.from({ length: from.get("Uint8", 0, 2) }, (): Likeness => ({
    shape: from.get("Uint32"),
    base: from.get("Float32"),
    height: from.get("Float32"),
    probes: Uint16Array.from({ length: PROBES }, () => from.get("Uint16")),
  }));
  const operations = (frame: Argument[], basis: Basis): Operation[] => {
    const all = [];
    while (!from.isDone) all.push(getOperation(from, frame, isWorld ? basis : undefined));
    return all;
  };
  return { isWorld, author, number, id, likenesses, operations };
}
