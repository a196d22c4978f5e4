/** The jobs that jobs.ts runs. */
import { makeLandscape } from "terrane/presets";
import { check, reshape } from "../jobs/asset-jobs.js";
import { encode } from "./encode.js";
import { decode, type Made } from "./decode.js";
import type { Recipe } from "./recipe.js";
import { serve } from "../jobs/remote.js";
import { unzip } from "./source.js";
import { makeWorld } from "./world/make.js";
import { packWorld } from "./world/pack.js";

function generate({ recipe: { landscape, seed, changes, plants } }: { recipe: Recipe }): Made {
  return { asset: makeLandscape(landscape, { ...changes, seed, plants }), notes: [], isHeightmap: false };
}

export const JOBS = { decode, generate, encode, unzip, reshape, check, makeWorld, packWorld };

serve(JOBS);
