/** Checks of the arguments that the core never sees. */
import type { TerrainStream, World } from "terrane";
import { knownOptions, refuse } from "../checks.js";
import type { RapierModule, RapierWorld } from "./engine.js";
import type { StreamColliderOptions, TerrainColliderOptions } from "./types.js";

const OPTIONS = ["matrix", "anchor", "shape", "groundRes", "proxies", "configure"];
const STREAM_OPTIONS = ["matrix", "anchor", "shape", "enabled", "proxies", "configure"];

export function demand(holds: boolean, name: string, expected: string, found: unknown): void {
  if (!holds) refuse(found, name, expected);
}

export function demandNumbers(values: ArrayLike<number>, name: string, length: number): void {
  demand(Object(values) === values, name, `an array of ${length} numbers`, values);
  demand(values.length === length, `${name}.length`, String(length), values.length);
  for (let i = 0; i < length; i++)
    demand(Number.isFinite(values[i]), `${name}[${i}]`, "a finite number", values[i]);
}

export function checkEngine(
  rapier: Partial<RapierModule> | undefined,
  world: Partial<RapierWorld> | undefined,
): void {
  const isRapier = Boolean(rapier?.ColliderDesc && rapier.HeightFieldFlags && rapier.TriMeshFlags);
  demand(isRapier, "rapier", "the module of @dimforge/rapier3d or rapier3d-compat, 0.14 or later", rapier);
  demand(typeof world?.createCollider === "function", "world", "a Rapier World", world);
}

export function checkTerrain(terrain: unknown): void {
  demand(Object(terrain) === terrain, "terrain", "a heightfield or an asset", terrain);
}

export function checkStream(
  stream: Partial<TerrainStream | World> | undefined,
  options: StreamColliderOptions<never, never>,
): void {
  demand(
    typeof stream?.on === "function" && ("descriptor" in stream || "leaves" in stream),
    "stream",
    "what openTerrain or openWorld resolves to",
    stream,
  );
  knownOptions(options, STREAM_OPTIONS);
  const { enabled = true, ...rest } = options;
  demand(typeof enabled === "boolean", "enabled", "true or false", enabled);
  checkOptions(rest as TerrainColliderOptions<never>);
}

export function checkOptions(options: TerrainColliderOptions<never>): void {
  knownOptions(options, OPTIONS);
  const { matrix, anchor, shape = "heightfield", groundRes = 2, proxies = true, configure } = options;
  if (matrix != null) demandNumbers(matrix, "matrix", 16);
  if (anchor !== undefined) demandNumbers(anchor, "anchor", 3);
  demand(["heightfield", "trimesh"].includes(shape), "shape", '"heightfield" or "trimesh"', shape);
  demand(
    Number.isInteger(groundRes) && groundRes >= 2 && groundRes <= 16385,
    "groundRes",
    "a whole number from 2 to 16385",
    groundRes,
  );
  demand(typeof proxies === "boolean", "proxies", "true or false", proxies);
  demand(configure === undefined || typeof configure === "function", "configure", "a function", configure);
}
