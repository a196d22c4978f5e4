import { navigate } from "./navigate.js";
import type { ToolMaker } from "./tool.js";

/** In the palette's order. The first is chosen until another is. */
export const TOOLS: ToolMaker[] = [navigate];
