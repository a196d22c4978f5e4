/** Lends views of WebAssembly memory to the user's code. */
import type { Results } from "../runtime/call.js";
import { core } from "../runtime/core.js";
import { TerraneError } from "../runtime/error.js";
import type { CompactVertices, LentChunk, WholeVertices } from "./types.js";

export type Views = Partial<Pick<WholeVertices, "positions" | "colors" | "weights">> &
  Partial<Pick<CompactVertices, "heights">> &
  Pick<LentChunk, "uvs"> & { normals?: Float32Array | Int8Array };

/** The other half of `give_vertices` in exports/terrane/mesher.c. The views are empty after the next allocation. */
export function readViews(
  results: Results,
  count: number,
  { compact, alpha }: { compact: boolean; alpha: boolean },
  into: Views,
): Views {
  const buffer = core().host.doubles.buffer;
  const [places, normals] = [results.number(), results.number()];
  if (compact) into.heights = new Float32Array(buffer, places, count);
  else into.positions = new Float32Array(buffer, places, 3 * count);
  into.normals = compact
    ? new Int8Array(buffer, normals, 2 * count)
    : new Float32Array(buffer, normals, 3 * count);
  const [uvs, colors, weights] = [results.number(), results.number(), results.number()];
  if (uvs) into.uvs = new Float32Array(buffer, uvs, 2 * count);
  if (colors) into.colors = new Float32Array(buffer, colors, (alpha ? 4 : 3) * count);
  if (weights) into.weights = new Float32Array(buffer, weights, 4 * count);
  return into;
}

/** Takes the place of each view after the callback. Any use of it throws. */
const EXPIRED = /* @__PURE__ */ new Proxy(
  {},
  {
    get(): never {
      throw new TerraneError("disposed", "A lent mesh's vertices last only for the callback of withMesh.", {
        advice: "Copy them there, with slice(), to keep them.",
      });
    },
  },
) as Float32Array;

function expire(views: Views): void {
  if (Object.isFrozen(views)) return;
  views.normals = EXPIRED;
  views.positions &&= EXPIRED;
  views.heights &&= EXPIRED;
  views.uvs &&= EXPIRED;
  views.colors &&= EXPIRED;
  views.weights &&= EXPIRED;
}

/**
 * Growing the memory would empty every view of it, so while `use` runs all allocation is refused, and not only that which
 * happens to need growth. That also keeps any other mesh from being built.
 */
export function lend<Mesh extends Views & { targets?: Views }>(mesh: Mesh, use: (mesh: Mesh) => void): void {
  const { exports, host } = core();
  const { targets } = mesh;
  exports.lock_memory(1);
  host.isLending = true;
  try {
    use(mesh);
  } finally {
    exports.lock_memory(0);
    host.isLending = false;
    expire(mesh);
    if (targets) expire(targets);
  }
}
