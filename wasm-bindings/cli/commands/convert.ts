import { existsSync } from "node:fs";
import { dirname, extname } from "node:path";
import { parseDescriptor } from "terrane";
import { UsageError, type Command } from "../command.js";
import { convertToWorld } from "../convert-world.js";
import { readStart } from "../files.js";
import { Guard, isSameFile } from "../guard.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import { findInputs, loadTerrain, openInput, openInputs, type Input } from "../load.js";
import { MASK_FLAGS, prepareMasks } from "../masks.js";
import { printNote } from "../output.js";
import { isRecipe } from "../recipe.js";
import { prepareRegrid, REGRID_FLAGS } from "../regrid.js";
import { EXPORT_FLAGS, EXPORT_FORMATS, prepareSave } from "../save.js";
import { guardFiles, openWindowed } from "../windowed.js";
import { isWorldName, WORLD_FLAGS, WorldOutput } from "../world-output.js";

const isTileSet = ({ found: { kind } }: Input): boolean => ["descriptor", "pyramid", "world"].includes(kind);

/** Our own GeoTIFFs name their software within so many bytes. */
const TIFF_HEADER_BYTES = 4096;

/** A shell's `*.tif` makes the last of its files OUT. Where it matches two, only that file's maker can tell. */
function mayBeAnInput(output: string, [first = "", ...others]: string[]): boolean {
  if (!existsSync(output)) return false;
  if (others.length > 0) return true;
  const isSibling = extname(first) === extname(output) && isSameFile(dirname(first), dirname(output));
  return isSibling && /\.tiff?$/i.test(output) && !readStart(output, TIFF_HEADER_BYTES).includes("Terrane\0");
}

export const convert: Command = {
  summary: `Convert a terrain to the format that OUT's extension names: ${EXPORT_FORMATS}`,
  operands: ["IN...", "OUT"],
  flags: { ...IMPORT_FLAGS, ...MASK_FLAGS, ...REGRID_FLAGS, ...EXPORT_FLAGS, ...WORLD_FLAGS },
  async run(args) {
    const [inputs, input, output] = [args.operands.slice(0, -1), args.operand(0), args.operands.at(-1) ?? ""];
    // A terrain in one file may be converted in place. The index of a tile set may not, or its tiles would be lost.
    const isInPlace =
      !isWorldName(output) &&
      inputs.length === 1 &&
      isSameFile(input, output) &&
      extname(input) === extname(output) &&
      !isTileSet(await openInput(input, args));
    const masks = prepareMasks(args);
    const guard = new Guard([...(isInPlace ? [] : inputs), ...masks.files]);
    const save = isWorldName(output)
      ? new WorldOutput(output, args, guard, Object.keys(EXPORT_FLAGS))
      : await prepareSave(output, args, guard);
    if (!isInPlace && !args.has("force") && mayBeAnInput(output, inputs))
      throw new UsageError(
        `${output} exists, and may have been meant as an input. Name a new OUT, or replace it with --force.`,
      );
    if (save instanceof WorldOutput) return convertToWorld(inputs, save, { args, guard, masks });
    if (isRecipe(input))
      throw new UsageError(
        `${input} is a recipe, which makes only a world. Name an OUT that ends in .world, and convert that.`,
      );
    prepareRegrid(args);
    // A mask covers the whole terrain, and so comes before any crop.
    const isCroppedLater = masks.files.length > 0;
    const found = await findInputs(inputs, args);
    const windowed = await openWindowed(found, args);
    if (windowed) {
      if (!isInPlace) guardFiles(windowed, guard, output);
      const { asset, notes } = await windowed.load({ isCroppedLater });
      notes.forEach(printNote);
      await save(prepareRegrid(args)(await masks.apply(asset)));
      return;
    }
    const source = await openInputs(found, args);
    const { asset, notes } = await loadTerrain(source, args, { isCroppedLater });
    notes.forEach(printNote);
    const { metersPerUnit = 1 } = source.found.kind === "descriptor" ? parseDescriptor(source.bytes) : {};
    await save(prepareRegrid(args)(await masks.apply(asset)), { isWorld: source.found.kind === "world" });
    if (metersPerUnit !== 1) {
      const message = `Only a descriptor can hold metersPerUnit, which is ${metersPerUnit}, so it was left out.`;
      printNote({ code: "parts_left_out", message });
    }
  },
};
