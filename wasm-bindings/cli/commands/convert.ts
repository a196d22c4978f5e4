import { extname } from "node:path";
import { parseDescriptor } from "terrane";
import type { Command } from "../command.js";
import { Guard, isSameFile } from "../guard.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import { loadTerrain, openInput, type Input } from "../load.js";
import { printNote } from "../output.js";
import { prepareRegrid, REGRID_FLAGS } from "../regrid.js";
import { EXPORT_FLAGS, EXPORT_FORMATS, prepareSave } from "../save.js";

const isTileSet = ({ found: { kind } }: Input): boolean => kind === "descriptor" || kind === "pyramid";

export const convert: Command = {
  summary: `Convert a terrain to the format that OUT's extension names: ${EXPORT_FORMATS}`,
  operands: ["IN", "OUT"],
  flags: { ...IMPORT_FLAGS, ...REGRID_FLAGS, ...EXPORT_FLAGS },
  async run(args) {
    const [input, output] = [args.operand(0), args.operand(1)];
    // A terrain in one file may be converted in place. The index of a tile set may not, or its tiles would be lost.
    const isInPlace =
      isSameFile(input, output) &&
      extname(input) === extname(output) &&
      !isTileSet(await openInput(input, args));
    const save = prepareSave(output, args, new Guard(isInPlace ? [] : [input]));
    const regrid = prepareRegrid(args);
    const source = await openInput(input, args);
    const { asset, notes } = await loadTerrain(source, args);
    notes.forEach(printNote);
    const { metersPerUnit = 1 } = source.found.kind === "descriptor" ? parseDescriptor(source.bytes) : {};
    await save(regrid(asset));
    if (metersPerUnit !== 1) {
      const message = `Only a descriptor can hold metersPerUnit, which is ${metersPerUnit}, so it was left out.`;
      printNote({ code: "parts_left_out", message });
    }
  },
};
