/** Buttons that use a tool on the whole terrain, as a task with progress that can be cancelled. Each names its step. */
import type { Tool } from "terrane";
import { runJob } from "../files/jobs.js";
import { inSteps, type Progress } from "../jobs/tasks.js";
import type { TerrainEditor } from "../scene/terrain/terrain.js";
import { button } from "../ui/controls.js";
import { checkFields } from "../ui/fields.js";
import type { Work } from "./brush-stroke.js";
import type { ToolHost } from "./tool.js";

/** Says whether it made a step. */
type Sweep = (
  host: ToolHost,
  editor: TerrainEditor,
  label: string,
  work: Work,
  signal: AbortSignal,
  progress: Progress,
) => Promise<boolean>;

function wholeButton(host: ToolHost, text: string, settings: () => Work, sweep: Sweep): HTMLButtonElement {
  const made = button(text, () => {
    const label = made.textContent;
    try {
      checkFields(made.parentElement as Element);
      const work = settings();
      host.tasks.run(label, async (signal, progress) => {
        const { editor } = host.editing;
        if (editor && !(await sweep(host, editor, label, work, signal, progress)))
          host.sayUnchanged(label, work.obstacle);
      });
    } catch (error) {
      host.report(`${label} failed`, error);
    }
  });
  return made;
}

/** An asset's heights are worked out in a worker, and come back as one step. A world is too large to send there. */
export function reshapeButton(host: ToolHost, text: string, settings: () => Tool): HTMLButtonElement {
  const sweep: Sweep = async (_, editor, label, { tool }, signal, progress) => {
    if (!("asset" in editor)) return cover(host, editor, label, { tool }, signal, progress);
    const asset = { ...editor.asset, layers: [], colors: null, surface: undefined, soil: undefined };
    const { heights, range } = await runJob({ kind: "reshape", asset, tool }, signal, progress);
    return host.editing.step(label, () => {
      editor.setRange(range);
      editor.write({ heights });
    });
  };
  return wholeButton(host, text, () => ({ tool: settings() }), sweep);
}

/** Paint and instances are quick, so they are laid on in slices between frames. */
export const cover: Sweep = ({ editing }, editor, label, { tool, prepare }, signal, progress) =>
  editing.sweep(async () => {
    editor.begin(label);
    try {
      prepare?.(editor);
      return (
        (await editor.applyAll(tool, { signal, onProgress: inSteps(progress) })) !== null &&
        editor.end() !== null
      );
    } finally {
      editor.cancel();
    }
  });

export function coverButton(host: ToolHost, text: string, settings: () => Work): HTMLButtonElement {
  return wholeButton(host, text, settings, cover);
}
