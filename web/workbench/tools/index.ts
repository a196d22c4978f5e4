import { EARTHWORKS } from "../earthworks/index.js";
import { grid } from "./grid.js";
import { navigate } from "./navigate.js";
import { biome } from "./paint/biome.js";
import { color } from "./paint/color.js";
import { holes } from "./paint/holes.js";
import { layers } from "./paint/layers.js";
import { water } from "./paint/water.js";
import { erase } from "./scatter/erase.js";
import { scatter } from "./scatter/scatter.js";
import { erode } from "./sculpt/erode.js";
import { flatten } from "./sculpt/flatten.js";
import { noise } from "./sculpt/noise.js";
import { lower, raise } from "./sculpt/raise.js";
import { ramp } from "./sculpt/ramp.js";
import { smooth } from "./sculpt/smooth.js";
import { stamp } from "./sculpt/stamp.js";
import { terrace } from "./sculpt/terrace.js";
import { thermal } from "./sculpt/thermal.js";
import type { ToolMaker } from "./tool.js";

/** In the palette's order. The first is chosen until another is. */
export const TOOLS: ToolMaker[] = [
  ...[navigate, grid],
  ...[raise, lower, smooth, terrace, flatten, ramp, noise, stamp, erode, thermal],
  ...[layers, color, biome, water, holes],
  ...[scatter, erase],
  ...EARTHWORKS,
];
