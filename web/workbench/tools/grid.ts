/** The terrain as a whole: its height range, its size and its samples. */
import {
  occupiedRange,
  regridTerrain,
  type AutoBand,
  type Editor,
  type Note,
  type RegridOptions,
  type TerrainAsset,
} from "terrane";
import { wording } from "../files/wording.js";
import { button, row } from "../ui/controls.js";
import { element, type Child } from "../ui/dom.js";
import { checkFields, HEIGHT, LENGTH, numberField, type Limits } from "../ui/fields.js";
import { metres } from "../ui/format.js";
import { Signal } from "../ui/signal.js";
import type { ToolHost, ToolMaker } from "./tool.js";

/** Of the metres that the terrain takes up: the room that a fitted range leaves above and below it. */
const MARGIN = 0.1;

/** The samples along a side that a terrain may have. */
const SAMPLES = { whole: true, least: 2, most: 16385 };

const LABELS = {
  base: "Bottom, m",
  height: { phrase: '"Top, m" less "Bottom, m"' },
  size: "Width, m",
  sizeZ: "Depth, m",
  resolution: { phrase: '"Columns" and "Rows"' },
};

type Values<Name extends string> = Record<Name, number>;

interface Section<Name extends string> {
  title: string;
  /** Each field's label, and how its value is read from an asset. */
  fields: Record<Name, [label: string, read: (asset: TerrainAsset) => number]>;
  limits(name: Name, values: Values<Name>): Limits;
  /** The buttons that use the fields, by their labels, which also name the steps. The first is Enter's. */
  actions: Record<string, (editor: Editor, values: Values<Name>) => unknown>;
  others?: Child[];
}

/** This tool is only offered for assets. */
function change(host: ToolHost, label: string, work: (editor: Editor) => void): void {
  host.change(label, (editor) => {
    if ("asset" in editor) work(editor);
  });
}

function section<Name extends string>(host: ToolHost, spec: Section<Name>): HTMLElement {
  const rows = (Object.keys(spec.fields) as Name[]).map((name) => {
    const [label, read] = spec.fields[name];
    return { name, label, read, typed: new Signal(0), own: new Signal(0) };
  });
  const values = (): Values<Name> =>
    Object.fromEntries(rows.map(({ name, typed }) => [name, typed.value])) as Values<Name>;
  const reset = (): void => {
    for (const { typed, own } of rows) typed.value = own.value;
  };
  // What is typed stays through the steps that do not concern it.
  for (const { typed, own } of rows) own.watch((value) => (typed.value = value));
  host.editing.settled.watch((settled) => {
    const { asset } = host.editing;
    if (asset) for (const { own, read } of rows) own.value = read(asset);
    if (settled?.isNew) reset();
  });
  const buttons = Object.keys(spec.actions).map((label) => element("button", { value: label }, label));
  const made = element(
    "form",
    { className: "stack", ariaLabel: spec.title },
    element("h3", {}, spec.title),
    ...rows.map(({ name, label, typed }) => numberField(label, typed, () => spec.limits(name, values()))),
    row(...buttons, ...(spec.others ?? [])),
  );
  made.onsubmit = (event) => {
    event.preventDefault();
    const { value: label } = event.submitter as HTMLButtonElement;
    change(host, label, (editor) => {
      checkFields(made);
      if (rows.every(({ typed, own }) => typed.value === own.value)) return;
      spec.actions[label]?.(editor, values());
      reset();
    });
  };
  return made;
}

function stepButton(host: ToolHost, label: string, work: (editor: Editor) => void): HTMLElement {
  return button(label, () => {
    change(host, label, work);
  });
}

function regrid(host: ToolHost, editor: Editor, options: RegridOptions): void {
  const losses = new Set<string>();
  const dropped = editor.asset.soil ? "The earthworks site is closed." : undefined;
  const onNote = (note: Note): void => {
    losses.add((note.code === "section_dropped" && dropped) || wording(note, LABELS));
  };
  editor.regrid({ ...options, onNote });
  if (losses.size > 0)
    host.report(
      "Not all of it could be kept",
      `${[...losses].join(" ")} Undo brings it back, if the step fits the history.`,
    );
}

/** Whether all that the first value holds, however deep, is in the second too. */
function isKept(before: unknown, after: unknown): boolean {
  if (!(before instanceof Object && after instanceof Object)) return Object.is(before ?? null, after ?? null);
  if (!ArrayBuffer.isView(before))
    return Object.entries(before).every(([key, part]) => isKept(part, Reflect.get(after, key)));
  return (before as Uint8Array).every((value, i) => value === (after as Uint8Array)[i]);
}

/** A terrain that is its own mirror image is left alone. */
function flip(host: ToolHost, editor: Editor, options: RegridOptions): void {
  if (!isKept(editor.asset, regridTerrain(editor.asset, options))) regrid(host, editor, options);
}

function setRange(editor: Editor, bottom: number, top: number): void {
  try {
    editor.setRange({ base: bottom, height: top - bottom });
  } catch (cause) {
    const [low, high] = occupiedRange(editor.asset) ?? [bottom, top];
    if (low >= bottom && high <= top) throw cause;
    const [least, most] = [metres(Math.floor(low), 0), metres(Math.ceil(high), 0)];
    throw new Error(
      `"Bottom, m" and "Top, m" must hold all of the terrain, from ${least} to ${most}. "Stretch" scales it to them instead.`,
      { cause },
    );
  }
}

/** The layers' bands are in metres, so they must be moved with the ground. */
function stretch(editor: Editor, bottom: number, top: number): void {
  const { base = 0, height, surface } = editor.asset;
  const moved = (band: AutoBand): AutoBand =>
    Object.fromEntries(
      Object.entries(band as Record<string, number>).map(([key, value]) => [
        key,
        key.startsWith("height") ? bottom + ((value - base) / height) * (top - bottom) : value,
      ]),
    );
  const layers = surface?.layers.map((layer) => (layer.auto ? { ...layer, auto: moved(layer.auto) } : layer));
  editor.set({ base: bottom, height: top - bottom, surface: layers && { ...surface, layers } });
}

function fit(editor: Editor): void {
  const occupied = occupiedRange(editor.asset);
  if (!occupied) return;
  const [low, high] = occupied;
  const room = MARGIN * (high - low) || 1;
  const base = Math.floor(low - room);
  editor.setRange({ base, height: Math.ceil(high + room) - base });
}

/** Adds samples to the sides whose numbers are positive, and crops the others. */
function moveEdges({ resolution, resolutionZ = resolution }: TerrainAsset, sides: number[]): RegridOptions {
  const [north = 0, south = 0, west = 0, east = 0] = sides.map((side) => Math.max(-side, 0));
  return {
    crop: { x0: west, z0: north, x1: resolution - 1 - east, z1: resolutionZ - 1 - south },
    pad: sides.map((side) => Math.max(side, 0)) as [number, number, number, number],
  };
}

export const grid: ToolMaker = (host) => {
  const range = section(host, {
    title: "Height range",
    fields: {
      bottom: ["Bottom, m", ({ base = 0 }) => base],
      top: ["Top, m", ({ base = 0, height }) => base + height],
    },
    limits: (name, { bottom }) => (name === "top" ? { ...HEIGHT, above: bottom } : HEIGHT),
    actions: {
      "Set range"(editor, { bottom, top }) {
        setRange(editor, bottom, top);
      },
      Stretch(editor, { bottom, top }) {
        stretch(editor, bottom, top);
      },
    },
    others: [stepButton(host, "Fit", fit)],
  });
  const size = section(host, {
    title: "Size",
    fields: { x: ["Width, m", ({ size }) => size], z: ["Depth, m", ({ size, sizeZ = size }) => sizeZ] },
    limits: () => LENGTH,
    actions: { Resize: (editor, { x, z }) => editor.set({ size: x, sizeZ: z }) },
  });
  const samples = section(host, {
    title: "Samples",
    fields: {
      x: ["Columns", ({ resolution }) => resolution],
      z: ["Rows", ({ resolution, resolutionZ = resolution }) => resolutionZ],
    },
    limits: () => SAMPLES,
    actions: {
      Resample(editor, { x, z }) {
        regrid(host, editor, { resolution: [x, z] });
      },
    },
  });
  const none = (): number => 0;
  const edges = section(host, {
    title: "Samples to add, or with − to crop",
    fields: { north: ["North", none], south: ["South", none], west: ["West", none], east: ["East", none] },
    limits(name, values) {
      const { resolution = 0, resolutionZ = resolution } = host.editing.asset ?? {};
      const samples = name === "north" || name === "south" ? resolutionZ : resolution;
      const opposite = { north: 0, south: values.north, west: 0, east: values.west }[name];
      return {
        whole: true,
        least: SAMPLES.least - samples - Math.min(opposite, 0),
        most: SAMPLES.most - samples,
      };
    },
    actions: {
      "Move edges"(editor, { north, south, west, east }) {
        regrid(host, editor, moveEdges(editor.asset, [north, south, west, east]));
      },
    },
  });
  const mirror = (label: string, options: RegridOptions): HTMLElement =>
    stepButton(host, label, (editor) => {
      flip(host, editor, options);
    });
  const mirrors = row(mirror("Flip east–west", { flipX: true }), mirror("Flip north–south", { flipZ: true }));
  return {
    name: "Grid",
    group: "Terrain",
    icon: "M4 4h16v16H4zM4 9.300h16M4 14.700h16M9.3 4v16M14.7 4v16",
    hint: "The height range widens as you sculpt. Set range keeps the heights; Stretch scales them.",
    labels: LABELS,
    isHidden: () => host.editing.world !== undefined,
    suits: () => host.editing.asset !== undefined,
    options: element("div", {}, range, size, samples, edges, mirrors),
  };
};
