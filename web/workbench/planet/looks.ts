/** The looks that the page offers. The first is the default. */
import { HexLook } from "./hex-look.js";
import type { Look } from "./look.js";
import { SmoothLook } from "./smooth-look.js";
import type { PlanetView } from "./view.js";
import { ZoomLook } from "./zoom/look.js";

export function makeLooks(view: PlanetView): [Look, ...Look[]] {
  return [new HexLook(view), new SmoothLook(view), new ZoomLook(view)];
}
