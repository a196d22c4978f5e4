/** Corrects what was guessed about a heightmap, by reading it again. */
import {
  fieldsFor,
  IMPORT_FIELDS,
  IMPORT_NAMES,
  importTexts,
  type ImportField,
  type ImportName,
  type ImportTexts,
} from "../../files/import-options.js";
import type { Import } from "../opener.js";
import { AssetTerrain } from "../../scene/terrain/asset-terrain.js";
import type { Terrain } from "../../scene/terrain/terrain.js";
import { field, form, panel } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";

/** What the terrain has now, whether it was stated or guessed. */
function currentValues(terrain: Terrain): ImportTexts {
  if (!(terrain instanceof AssetTerrain)) return {};
  const { base = 0, height, size, sizeZ = size } = terrain.asset;
  const short = (value: number): string => String(Number(value.toPrecision(7)));
  return {
    min: short(base),
    max: short(base + height),
    size: [...new Set([size, sizeZ])].map(short).join("x"),
  };
}

/** Reading the open terrain's file again takes its edits off the screen, so that is asked about. */
async function readAgain({ opener, editing }: Workbench, { wanted, texts, asWorld }: Import): Promise<void> {
  const isEdited = opener.opened.value?.import?.wanted === wanted && editing.revision.value > 0;
  const text =
    "This starts again from the file, without your edits. The edited terrain is kept under Open." +
    (asWorld ? "" : " To change its range or size and keep the edits, use the Grid tool.");
  if (isEdited && !(await ask("Read the file again?", "Read it again", element("p", {}, text)))) return;
  await opener[asWorld ? "convert" : "open"](() => wanted, texts);
}

/** @param names The fields to show, besides those that have been filled in. */
export function importForm(
  workbench: Workbench,
  { wanted, texts, asWorld }: Import,
  names: readonly ImportName[],
  current: ImportTexts = {},
): HTMLElement {
  const fields = IMPORT_NAMES.filter((name) => names.includes(name) || name in texts).map((name) => {
    const { label, choices }: ImportField = IMPORT_FIELDS[name];
    const options = ["", ...(choices ?? [])].map((value) =>
      element("option", { value }, value || "automatic"),
    );
    const control = choices
      ? element("select", { name }, ...options)
      : element("input", { type: "text", name, placeholder: current[name] ?? "" });
    control.value = texts[name] ?? "";
    return field(label, control);
  });
  const apply = (values: FormData): void =>
    void readAgain(workbench, { wanted, texts: importTexts(values), asWorld });
  return Object.assign(form(apply, ...fields, element("button", {}, "Apply")), { className: "import" });
}

export function importPanel(workbench: Workbench): HTMLElement {
  const { opener } = workbench;
  const place = element("div");
  const made = panel("import", "Import", place);
  opener.opened.watch((opened) => {
    made.hidden = !opened?.import;
    if (!opened?.import) return;
    const { terrain } = opened;
    const usual: ImportName[] = terrain.mixedSpacing
      ? ["encoding", "nodata", "bounds", "minZoom", "maxZoom"]
      : ["min", "max", "size"];
    const guessed = terrain.notes.flatMap(fieldsFor);
    // A format that was given stands for a pyramid's encoding.
    const hasFormat = "format" in opened.import.texts;
    const names = [...usual, ...guessed].filter((name) => name !== "encoding" || !hasFormat);
    fill(place, importForm(workbench, opened.import, names, currentValues(terrain)));
  });
  return made;
}
