import { existsSync } from "node:fs";
import { extname } from "node:path";
import { redactUrl, shadedReliefPng, surfaceMapPng } from "terrane";
import { UsageError, type Command } from "../command.js";
import { writeFiles } from "../files.js";
import { Guard } from "../guard.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import { findInputs, loadTerrain, openInputs } from "../load.js";
import { formatBytes, printLines, printNote } from "../output.js";
import { prepareRegrid, REGRID_FLAGS } from "../regrid.js";
import { guardFiles, openWindowed } from "../windowed.js";
import { blamingFlags } from "../wording.js";

const DEFAULT_SIZE = 1024;
const WIDEST_FIELD = 8193;

export const preview: Command = {
  summary: "Draw a terrain as shaded relief; a world, in its own colours",
  operands: ["IN...", "OUT.png"],
  flags: {
    "max-size": { value: "N", help: `the most pixels along a side (default: ${DEFAULT_SIZE})` },
    sea: { value: "M|none", help: "the sea's height (default: the asset's; or 0, if much lies that low)" },
    ...IMPORT_FLAGS,
    ...REGRID_FLAGS,
  },
  async run(args) {
    const [inputs, output] = [args.operands.slice(0, -1), args.operands.at(-1) ?? ""];
    if (extname(output).toLowerCase() !== ".png")
      throw new UsageError(`OUT must end in .png, but is "${redactUrl(output)}".`);
    const guard = new Guard(inputs);
    guard.check([output]);
    // A shell's `*.png` makes the last of its files OUT.
    if (inputs.length > 1 && inputs.some((input) => /\.png$/i.test(input)) && existsSync(output))
      throw new UsageError(`${output} exists, and may have been meant as an input. Name a new OUT.png.`);
    prepareRegrid(args);
    const settings = {
      maxSize: args.number("max-size"),
      sea: args.text("sea") === "none" ? null : args.number("sea"),
    };
    // A pyramid's zooms and a world's levels are twice as wide as each other, so one of them fills the picture.
    const fitting = Math.min(Math.max(2 * Math.ceil(settings.maxSize ?? DEFAULT_SIZE), 2), WIDEST_FIELD);
    const found = await findInputs(inputs, args);
    const windowed = await openWindowed(found, args);
    if (windowed) guardFiles(windowed, guard, output);
    const { asset, notes } = await (windowed?.load({ mostSide: fitting }) ??
      loadTerrain(await openInputs(found, args), args, { maxResolution: fitting }));
    const regrid = prepareRegrid(args);
    notes.forEach(printNote);
    // A map in the terrain's own colours shows its own sea.
    const isPainted = found.terrain?.kind === "world" && !args.has("sea");
    const png = blamingFlags(() =>
      isPainted && (asset.surface ?? asset.colors)
        ? surfaceMapPng(regrid(asset), { maxSize: settings.maxSize })
        : shadedReliefPng(regrid(asset), settings),
    );
    await writeFiles(guard, [{ path: output, content: png }]);
    printLines([`Wrote ${output}: shaded relief, ${formatBytes(png.length)}`]);
  },
};
