/** Only compiled. Each expected error must be one, so no declaration can decay to `any`. */
import {
  chunkMesh,
  createEditor,
  generateHeightfield,
  makeTerrainAsset,
  openTerrain,
  TerraneError,
  TerrainQuery,
} from "terrane";
import { readGeoTiff } from "terrane/geotiff";
import { createBody } from "terrane/planet";
import { Terrain } from "terrane/soil";
import { validate } from "terrane/validate";

const asset = makeTerrainAsset(generateHeightfield({ seed: "typed" }));
const { positions } = chunkMesh(asset, 0, 0, 129, 0);
postMessage(positions, { transfer: [positions.buffer] });

// @ts-expect-error: outside the terrain the answer is null
export const height: number = new TerrainQuery(asset).heightAt(0, 0);
// @ts-expect-error: a stamp needs an image
createEditor(asset).apply({ tool: "stamp", x: 0, z: 0, radius: 5 });
export const isMisspelt = (error: unknown): boolean =>
  // @ts-expect-error: there is no such code
  error instanceof TerraneError && error.code === "png_corupt";
// @ts-expect-error: there is no such event
(await openTerrain("world")).on("loaded", () => undefined);
// @ts-expect-error: it takes bytes
await readGeoTiff("a.tif");
// @ts-expect-error: a name is text
createBody({ name: 5, radius: 1, subdivisions: 4, bandCount: 4 });
// @ts-expect-error: it takes bytes
Terrain.fromBytes("soil");
// @ts-expect-error: there is no such severity
export const fatal = (await validate("world")).counts.fatal;
