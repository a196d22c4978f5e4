/** Buttons that take a tool's effect from an image, which is stretched over the whole terrain. */
import { readMask, readSplatMaps, type Note, type ReadMaskOptions, type TerrainAsset } from "terrane";
import { wording } from "../files/wording.js";
import { checkbox, fileButton, fold, select } from "../ui/controls.js";
import { element, type Child } from "../ui/dom.js";
import { checkFields } from "../ui/fields.js";
import { Signal } from "../ui/signal.js";
import type { Work } from "./brush-stroke.js";
import type { ToolHost } from "./tool.js";
import { cover } from "./whole.js";

const IMAGES = ".png,.tga,.bmp,.jpg,.jpeg,.exr,.tif,.tiff,.pgm";
/** Samples along a side at which a mask is read for a larger world. The tool stretches it from there. */
const WORLD_MASK = 4097;
const LABELS = { channel: "Channel" };

/** Has an error name this fold's control. */
function reworded(error: unknown): never {
  throw new Error(wording(error, LABELS), { cause: error });
}

/** @param more Further controls for the same fold. */
export function maskControls(
  host: ToolHost,
  text: string,
  settings: () => Work,
  ...more: Child[]
): HTMLElement {
  const [channel, invert] = [new Signal<ReadMaskOptions["channel"]>(undefined), new Signal(false)];
  const label = text.replace("…", "");
  const take = (file: File): void => {
    try {
      checkFields(made.parentElement as Element);
      const [work, options] = [settings(), { channel: channel.value, invert: invert.value }];
      host.tasks.run(label, async (signal, progress) => {
        const { editor, asset, outline } = host.editing;
        if (!editor || !outline) return;
        const [resolution = 0, resolutionZ] = outline.resolution.map((side) => Math.min(side, WORLD_MASK));
        const image = await readMask(file, asset ?? { resolution, resolutionZ }, {
          ...options,
          signal,
        }).catch(reworded);
        if (!(await cover(host, editor, label, { ...work, tool: { ...work.tool, image } }, signal, progress)))
          host.sayUnchanged(label, work.obstacle);
      });
    } catch (error) {
      host.report(`${label} failed`, error);
    }
  };
  const made = fold(
    "From an image",
    element(
      "p",
      { className: "hint" },
      "A mask is stretched over the terrain, with north up. White has the full effect.",
    ),
    select<ReadMaskOptions["channel"]>(LABELS.channel, channel, [
      [undefined, "grey"],
      ...(["red", "green", "blue", "alpha"] as const).map((each) => [each, each] as const),
    ]),
    checkbox("Invert", invert),
    fileButton(text, IMAGES, take),
    ...more,
  );
  return made;
}

/** @param dress Gives the terrain the layers that the images are to weigh. */
export function splatControls(
  host: ToolHost,
  dress: (asset: TerrainAsset) => TerrainAsset,
  onDone: () => void,
): Child[] {
  const [label, notes] = ["Import splat maps", element("p", { className: "hint", role: "status" })];
  const take = (...files: File[]): void => {
    // A file dialog does not keep the order in which they were picked.
    files.sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
    host.tasks.run(label, async (signal) => {
      const { asset } = host.editing;
      if (!asset) return;
      const heard: Note[] = [];
      const surface = await readSplatMaps(files, dress(asset), {
        signal,
        onNote: (note) => heard.push(note),
      });
      host.editing.step(label, (editor) => editor.set({ surface }));
      notes.textContent = heard.map((note) => wording(note)).join(" ");
      onDone();
    });
  };
  const pick = fileButton(`${label}…`, IMAGES, take, { multiple: true });
  host.opened.watch(() => {
    notes.textContent = "";
    pick.hidden = !host.editing.asset;
  });
  return [pick, notes];
}
