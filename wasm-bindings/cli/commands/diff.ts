import { extname } from "node:path";
import { redactUrl, TerraneError } from "terrane";
import { diffTerrains, type TerrainDiff } from "terrane/validate";
import { UsageError, type Command } from "../command.js";
import { openCompared, type Compared } from "../compared.js";
import { writeFiles } from "../files.js";
import { Guard } from "../guard.js";
import { IMPORT_FLAGS, importOptions } from "../import-flags.js";
import { explained } from "../load.js";
import { print, printLines, warn } from "../output.js";
import { pyramidOptions } from "../pyramid-flags.js";
import { diffLines, legendOf } from "../report/diff.js";
import { json, printInputNote } from "../report/report.js";
import { blamedOnFlags } from "../wording.js";

const [DEFAULT_PIXELS, FEWEST_PIXELS, MOST_PIXELS] = [1024, 16, 4096];

export const diff: Command = {
  summary: "Say where and by how much two terrains differ",
  operands: ["A", "B", "[OUT.png]"],
  flags: {
    tolerance: { value: "M", help: "a difference of height that does not count (default: 0)" },
    align: {
      value: "place|samples",
      help: "samples lays them corner to corner, wherever they lie (default: place)",
    },
    json: { help: "print the result as JSON" },
    "max-size": { value: "N", help: `pixels along the picture's longer side (default: ${DEFAULT_PIXELS})` },
    ...Object.fromEntries(Object.entries(IMPORT_FLAGS).filter(([name]) => name !== "region")),
  },
  async run(args) {
    const [first, second, output] = [args.operand(0), args.operand(1), args.operands[2]];
    if (output !== undefined && extname(output).toLowerCase() !== ".png")
      throw new UsageError(`OUT must end in .png, but is "${redactUrl(output)}".`);
    const guard = new Guard([first, second]);
    guard.check(output === undefined ? [] : [output]);
    const pixels = args.whole("max-size", FEWEST_PIXELS, MOST_PIXELS) ?? DEFAULT_PIXELS;
    const options = {
      tolerance: args.number("tolerance"),
      align: args.choice("align", ["place", "samples"]),
      picture: output !== undefined && pixels,
      heightmap: { ...importOptions(args), scheme: pyramidOptions(args).scheme },
      pyramid: pyramidOptions(args),
      onNote: printInputNote,
    };
    const opened: Compared[] = [];
    const compare = async (): Promise<TerrainDiff> => {
      for (const given of [first, second]) opened.push(await openCompared(given, args, guard, output));
      const [a, b] = opened as [Compared, Compared];
      return diffTerrains(a.terrain, b.terrain, options).catch((error: unknown) => {
        const input =
          error instanceof TerraneError && opened.find(({ found }) => found && found.name === error.file);
        throw input ? explained(error, input, args) : blamedOnFlags(error);
      });
    };
    const { picture, ...result } = await compare().finally(() => {
      for (const { close } of opened) close();
    });
    if (output !== undefined && picture) await writeFiles(guard, [{ path: output, content: picture }]);
    if (args.has("json")) print(`${json(result)}\n`);
    else printLines(diffLines(result));
    if (output !== undefined) warn(`Wrote ${output}: ${legendOf(result)}.`);
    if (!result.same) process.exitCode = 1;
  },
};
