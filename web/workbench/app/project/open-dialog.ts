/** The ways to open a terrain. */
import { wantedFiles, pickedFiles } from "../../files/local-files.js";
import { wantedAddress, withScheme, type Wanted } from "../../files/source.js";
import { button, form } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { element } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";
import type { Autosave } from "./autosave.js";
import { recentWork } from "./recent.js";

const FORMATS =
  "Heightmaps in PNG, WebP, EXR, JPEG, BMP, TGA, PGM, GeoTIFF, RAW, HGT, ASC, XYZ, BIL, FLT, DTED or Terragen, with their sidecars; the tiles of a tiled build; .terrane files and their JSON form; a world, as a folder or an archive; a descriptor with its tiles; or web map tiles as a z/x/y folder, a URL template, TileJSON, PMTiles or MBTiles. Any of these may be in a zip, and one file in gzip.";

/** Gives the function that shows it. */
export function openDialog({ opener }: Workbench, autosave: Autosave): () => void {
  const tick = element("input", { type: "checkbox" });
  const close = (): void => {
    made.close();
  };
  const open = (find: () => Wanted | Promise<Wanted>): void => {
    close();
    void opener[tick.checked ? "convert" : "open"](find);
    tick.checked = false;
  };
  const picker = (id: string, label: string, webkitdirectory: boolean): HTMLElement[] => {
    const input = element("input", { id, type: "file", multiple: true, hidden: true, webkitdirectory });
    input.onchange = () => {
      const files = pickedFiles(input.files ?? []);
      // So that picking the same file again is a change too.
      input.value = "";
      if (files.size > 0) open(() => wantedFiles(files));
    };
    return [button(label, input.click.bind(input)), input];
  };
  const address = element("input", {
    type: "text",
    inputMode: "url",
    ariaLabel: "Address of a terrain",
    placeholder: "Or an address",
    required: true,
    spellcheck: false,
  });
  const openAddress = (): void => {
    open(() => wantedAddress(withScheme(address.value.trim())));
  };
  const recent = recentWork(autosave, close);
  const made = dialog(
    "open",
    "Open a terrain",
    element(
      "div",
      { className: "ways" },
      ...picker("pick-files", "Open files", false),
      ...picker("pick-folder", "Open folder", true),
      form(openAddress, address, element("button", {}, "Load")),
    ),
    element(
      "label",
      { className: "tick" },
      tick,
      "Make a world of it, as for very large heightmaps or many sheets",
    ),
    element("p", {}, `${FORMATS} Files can be dropped on the page too. Nothing is uploaded.`),
    recent.list,
  );
  autosave.state.watch(() => {
    if (made.open) void recent.refresh();
  });
  // A modal dialog would lie over what is dropped.
  addEventListener("drop", close);
  return () => {
    made.showModal();
    void recent.refresh();
  };
}
