import { EARTHWORKS } from "../earthworks/index.js";
import { grid } from "../tools/grid.js";
import { grow } from "../tools/grow.js";
import { navigate } from "../tools/navigate.js";
import { biome } from "../tools/paint/biome.js";
import { color } from "../tools/paint/color.js";
import { holes } from "../tools/paint/holes.js";
import { layers } from "../tools/paint/layers.js";
import { water } from "../tools/paint/water.js";
import { cover } from "../tools/scatter/cover.js";
import { erase } from "../tools/scatter/erase.js";
import { scatter } from "../tools/scatter/scatter.js";
import { place, select } from "../tools/scatter/single.js";
import { erode } from "../tools/sculpt/erode.js";
import { flatten } from "../tools/sculpt/flatten.js";
import { noise } from "../tools/sculpt/noise.js";
import { lower, raise } from "../tools/sculpt/raise.js";
import { ramp } from "../tools/sculpt/ramp.js";
import { smooth } from "../tools/sculpt/smooth.js";
import { stamp } from "../tools/sculpt/stamp.js";
import { terrace } from "../tools/sculpt/terrace.js";
import { thermal } from "../tools/sculpt/thermal.js";
import type { ToolMaker } from "../tools/tool.js";

/** The tools, in the palette's order. The first is chosen until another is. */
export const TOOLS: ToolMaker[] = [
  ...[navigate, grid, grow],
  ...[raise, lower, smooth, terrace, flatten, ramp, noise, stamp, erode, thermal],
  ...[layers, color, biome, water, holes],
  ...[scatter, erase, cover, place, select],
  ...EARTHWORKS,
];
