/** One stroke of an editor's tool, as one step of the history. */
import type { BrushShape, EditChange, Editor, Tool as EditorTool } from "terrane";
import { rangeFor, type Range } from "../jobs/room.js";
import { Backlog } from "./backlog.js";
import type { Contact, Stroke, ToolHost } from "./tool.js";

/** Seconds. A slow frame must not pile up ground. */
const LONGEST_REST = 0.1;

/** What a tool is to do, with the settings that it had when it was asked. */
export interface Work {
  tool: EditorTool & Partial<BrushShape>;
  /** Adds what the tool needs to the asset, in the same step. That is taken back if the tool changes nothing. */
  prepare?: (editor: Editor) => void;
  /** A sentence on why it may change nothing. */
  obstacle?: string;
}

type Dab = (editor: Editor) => EditChange | null;

/** A dab that the height range cuts off starts the stroke again, in a wider range. */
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
    if (range) editor.setRange(range);
    prepare?.(editor);
  };
  const dabs: Dab[] = [];
  let hasChanged = false;
  try {
    begin();
    for (let next = 0; next < dabs.length || (await backlog.hasMore());) {
      dabs.push(...backlog.take());
      const change = (dabs[next++] as Dab)(editor);
      hasChanged ||= Boolean(change?.changed.length);
      const wider = rangeFor(editor.asset, change?.clipped);
      if (!wider) continue;
      editor.cancel();
      begin(wider);
      next = 0;
    }
    if (!hasChanged && !backlog.isCancelled) host.sayUnchanged(label, obstacle);
  } finally {
    // What a stroke has done before it fails is kept, and can be undone.
    if (hasChanged && !backlog.isCancelled) editor.end();
    else editor.cancel();
  }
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
  let lastTime = 0;
  const add = (dab: Dab): void => {
    backlog.add(dab);
    lastTime = performance.now();
  };
  const move = (to: Contact): void => {
    const shape = { x: 0, z: 0, ...editing.terrain?.toLocal(to), radius: brushSize.radius.value };
    add((editor) => editor.apply({ ...work.tool, ...shape, pressure: to.pressure }));
  };
  const rest = (): void => {
    const seconds = Math.min((performance.now() - lastTime) / 1000, LONGEST_REST);
    add((editor) => editor.hold(seconds));
  };
  move(start);
  const { end, cancel } = backlog;
  return { move, rest: flows ? rest : undefined, end, cancel, run: () => run(host, label, work, backlog) };
}
