import { biomes } from "./biomes.js";
import { contours } from "./contours.js";
import { landscape } from "./landscape.js";
import { layers } from "./layers.js";
import { lod } from "./lod.js";
import { relief } from "./relief.js";
import { slope } from "./slope.js";
import { soils } from "./soils.js";
import { wireframe } from "./wireframe.js";

/** In the order of their keys, from 1. */
export const VIEWS = [landscape, layers, relief, slope, contours, wireframe, lod, biomes, soils];
