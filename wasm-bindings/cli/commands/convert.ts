import { parseDescriptor } from "terrane";
import type { Command } from "../command.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import { loadTerrain, openInput } from "../load.js";
import { printNote } from "../output.js";
import { prepareRegrid, REGRID_FLAGS } from "../regrid.js";
import { EXPORT_FLAGS, EXPORT_FORMATS, prepareSave } from "../save.js";

export const convert: Command = {
  summary: `Convert a terrain to the format that OUT's extension names: ${EXPORT_FORMATS}`,
  operands: ["IN", "OUT"],
  flags: { ...IMPORT_FLAGS, ...REGRID_FLAGS, ...EXPORT_FLAGS },
  async run(args) {
    const save = prepareSave(args.operand(1), args);
    const regrid = prepareRegrid(args);
    const source = await openInput(args.operand(0), args);
    const { asset, notes } = await loadTerrain(source, args);
    notes.forEach(printNote);
    const { metersPerUnit = 1 } = source.format === "descriptor" ? parseDescriptor(source.bytes) : {};
    save(regrid(asset));
    if (metersPerUnit !== 1) {
      const message = `Only a descriptor can hold metersPerUnit, which is ${metersPerUnit}, so it was left out.`;
      printNote({ code: "parts_left_out", message });
    }
  },
};
