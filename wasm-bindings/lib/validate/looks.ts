/** Checks what no reader does when it opens a terrain: that its textures decode, and that its cover's rules name something. */
import { imagesIn, type Textured } from "../../glue/asset/images.js";
import type { TerrainAsset } from "../../glue/asset/types.js";
import { describe } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { decodeImage } from "../open/decode-image.js";
import type { Log } from "./log.js";
import type { Run } from "./run.js";

type Looks = Pick<TerrainAsset, "layers" | "surface" | "biomeNames">;

async function checkTextures(run: Run, log: Log, { layers, surface }: Looks): Promise<void> {
  const owners: (readonly [words: string, Textured])[] = [
    ...(surface?.layers ?? []).map(
      (own) => [`surface layer ${describe(own.name)}`, { surface: { layers: [own] } }] as [string, Textured],
    ),
    ...layers.map((own) => [`layer ${describe(own.name)}`, { layers: [own] }] as [string, Textured]),
  ];
  const seen = new Set<Uint8Array>();
  for (const [words, owner] of owners) {
    for (const image of imagesIn(owner).filter((each) => !seen.has(each))) {
      run.stopIfAborted();
      seen.add(image);
      await decodeImage(image).catch((error: unknown) => {
        if (!(error instanceof TerraneError) || error.code === "out_of_memory") throw error;
        log.add("texture_unreadable", `A texture of the ${words} cannot be decoded. ${error.message}`);
      });
    }
  }
}

function checkCoverRules(log: Log, { layers, surface, biomeNames }: Looks): void {
  const grounds = surface?.layers.map(({ name }) => name) ?? [];
  const lists = { on: grounds, notOn: grounds, biomes: biomeNames.length > 0 ? biomeNames : ["none"] };
  for (const { name, cover } of layers) {
    for (const [key, names] of Object.entries(lists) as [keyof typeof lists, string[]][]) {
      const lost = cover?.where?.[key]?.filter((each) =>
        typeof each === "string" ? !names.includes(each) : each >= names.length,
      );
      if (!lost?.length) continue;
      const kind = key === "biomes" ? "biome" : "surface layer";
      log.add(
        "cover_rule_unmatched",
        `The cover ${describe(name)} has ${lost.map(describe).join(", ")} in where.${key}, but the terrain has no such ${kind}.`,
      );
    }
  }
}

export async function checkLooks(run: Run, log: Log, looks: Looks): Promise<void> {
  checkCoverRules(log, looks);
  await checkTextures(run, log, looks);
}
