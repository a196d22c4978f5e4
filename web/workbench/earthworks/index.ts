import { crater } from "./tools/crater.js";
import { dig } from "./tools/dig.js";
import { dump } from "./tools/dump.js";
import { level } from "./tools/level.js";
import { tunnel } from "./tools/tunnel.js";
import { wet } from "./tools/wet.js";

export const EARTHWORKS = [dig, dump, level, crater, tunnel, wet];
