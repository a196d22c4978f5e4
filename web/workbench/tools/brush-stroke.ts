/** One stroke of an editor's tool, as one step of the history. */
import {
  TerraneError,
  type BrushShape,
  type EditChange,
  type Tool as EditorTool,
  type WorldRect,
} from "terrane";
import { wording } from "../files/wording.js";
import { rangeFor, type Range } from "../jobs/room.js";
import type { TerrainEditor } from "../scene/terrain/terrain.js";
import { Backlog } from "./backlog.js";
import type { Contact, Stroke, ToolHost } from "./tool.js";

/** Seconds. A slow frame must not pile up ground. */
const LONGEST_REST = 0.1;
/** On a world, a longer move is made in parts of this many samples, so that only the ground along it is loaded. */
const STRIDE = 512;

/** What a tool is to do, with the settings that it had when it was asked. */
export interface Work {
  tool: EditorTool & Partial<BrushShape>;
  /** Adds what the tool needs to the terrain, in the same step. That is taken back if the tool changes nothing. */
  prepare?: (editor: TerrainEditor) => void;
  /** A sentence on why it may change nothing. */
  obstacle?: string;
}

interface Dab {
  make(editor: TerrainEditor): EditChange | null;
  /** Holds all that it touches. */
  box: WorldRect;
}

/** With room for the corners of a square brush that is turned. */
function boxOf(from: Contact, to: Contact, radius: number): WorldRect {
  const reach = Math.SQRT2 * radius;
  const [xs, zs] = [
    [from.x, to.x],
    [from.z, to.z],
  ];
  return [Math.min(...xs) - reach, Math.min(...zs) - reach, Math.max(...xs) + reach, Math.max(...zs) + reach];
}

/** Undefined if a world lacks the ground for it, which changes nothing. */
function attempt(dab: Dab, editor: TerrainEditor): EditChange | null | undefined {
  try {
    return dab.make(editor);
  } catch (error) {
    if (error instanceof TerraneError && error.code === "not_loaded") return undefined;
    throw error;
  }
}

/** If the ground does not come, all of the stroke is taken back. */
async function load({ tasks, editing }: ToolHost, { box }: Dab, backlog: Backlog<Dab>): Promise<void> {
  try {
    if (
      !(await tasks.wait("Loading the ground under the brush", async (signal) =>
        editing.world?.load(box, { signal }),
      ))
    )
      backlog.cancel();
  } catch (error) {
    backlog.cancel();
    if (error instanceof TerraneError)
      throw new TerraneError(
        error.code,
        `The stroke was taken back, as its ground could not be loaded. ${wording(error)}`,
        { cause: error },
      );
    throw error;
  }
}

/** A dab that an asset's height range cuts off starts the stroke again, in a wider range. */
async function run(
  host: ToolHost,
  label: string,
  { prepare, obstacle }: Work,
  backlog: Backlog<Dab>,
): Promise<void> {
  const { editor } = host.editing;
  if (!editor || !(await backlog.hasMore())) return;
  const begin = (range?: Range): void => {
    editor.begin(label);
    if (range && "asset" in editor) editor.setRange(range);
    prepare?.(editor);
  };
  const dabs: Dab[] = [];
  let [hasChanged, isClipped] = [false, false];
  try {
    begin();
    for (let next = 0; next < dabs.length || (await backlog.hasMore());) {
      dabs.push(...backlog.take());
      const dab = dabs[next++] as Dab;
      let change = attempt(dab, editor);
      if (change === undefined) {
        await load(host, dab, backlog);
        if (backlog.isCancelled) return;
        change = dab.make(editor);
      }
      hasChanged ||= Boolean(change?.changed.length);
      isClipped ||= "world" in editor && change?.clipped !== undefined;
      const wider = "asset" in editor && rangeFor(editor.asset, change?.clipped);
      if (!wider) continue;
      editor.cancel();
      begin(wider);
      next = 0;
    }
    if (backlog.isCancelled) return;
    if (isClipped)
      host.report(`${label} was cut off`, "The ground has reached an end of the world's range of heights.");
    else if (!hasChanged) host.sayUnchanged(label, obstacle);
  } finally {
    // What a stroke has done before it fails is kept, and can be undone. Another terrain may have been opened meanwhile.
    if (editor === host.editing.history) editor[hasChanged && !backlog.isCancelled ? "end" : "cancel"]();
  }
}

/** The places after `from`, up to `to`, that are no more than `stride` metres apart. */
function stopsTo(from: Contact, to: Contact, stride: number): Contact[] {
  const parts = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / stride);
  const between = Array.from({ length: Math.max(parts - 1, 0) }, (_, i) => {
    const mix = (key: "x" | "z" | "pressure"): number =>
      from[key] + ((to[key] - from[key]) * (i + 1)) / parts;
    return { ...to, x: mix("x"), z: mix("z"), pressure: mix("pressure") };
  });
  return [...between, to];
}

/** @param flows Whether it goes on working under a pointer at rest. */
export function brushStroke(
  host: ToolHost,
  label: string,
  work: Work,
  start: Contact,
  flows = false,
): Stroke {
  const { editing, brushSize } = host;
  const backlog = new Backlog<Dab>();
  const isRamp = work.tool.tool === "ramp";
  const stride = editing.world && !isRamp ? STRIDE * Math.min(...editing.world.info.spacing) : Infinity;
  let [last, lastTime, radius] = [start, 0, brushSize.radius.value];
  const add = (to: Contact, widest: number, make: Dab["make"]): void => {
    backlog.add({ make, box: boxOf(isRamp ? start : last, to, widest) });
    [last, lastTime] = [to, performance.now()];
  };
  const move = (end: Contact): void => {
    const widest = Math.max(radius, brushSize.radius.value);
    radius = brushSize.radius.value;
    for (const to of stopsTo(last, end, stride)) {
      const shape = { x: 0, z: 0, ...editing.terrain?.toLocal(to), radius };
      add(to, widest, (editor) => editor.apply({ ...work.tool, ...shape, pressure: to.pressure }));
    }
  };
  const rest = (): void => {
    const seconds = Math.min((performance.now() - lastTime) / 1000, LONGEST_REST);
    // Time that is spent waiting for the ground must not pile it up either.
    if (host.tasks.current.value) lastTime = performance.now();
    else add(last, radius, (editor) => editor.hold(seconds));
  };
  move(start);
  const { end, cancel } = backlog;
  return { move, rest: flows ? rest : undefined, end, cancel, run: () => run(host, label, work, backlog) };
}
