import { integer, knownOptions } from "../../glue/runtime/checks.js";
import { impostorOf, levelsOf, runsOf } from "../../glue/scenery/prototype.js";
import type { Impostor, ImpostorOptions, LayerModel } from "../../glue/scenery/vegetation-types.js";
import { decodeImage } from "../open/decode-image.js";

/** Draws a layer's prototype from 32 sides, in software, so the result is the same for every renderer and on every machine. */
export async function bakeImpostor(layer: LayerModel, options: ImpostorOptions = {}): Promise<Impostor> {
  const { resolution = 128 } = knownOptions(options, ["resolution"]);
  integer(resolution, "resolution");
  const runs = runsOf(layer, levelsOf(layer)[0]);
  const files = runs.map(({ material }) => material.textures?.color);
  const images = await Promise.all(files.map(async (file) => file && decodeImage(file)));
  return impostorOf(layer.proto, runs, images, resolution);
}
