/** Instances in the form in which they are drawn. exports/bridge/scenery_values.h is the other half. */
import type { Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";

/** Instances in 24 bytes each, which a GPU takes as they are. */
export interface PlacedInstances {
  count: number;
  /** The x and z that `places` are relative to. */
  origin: [x: number, z: number];
  /** Four an instance: x, y and z in metres, and its rank. Those whose rank is at most s are an evenly spread share s of all. */
  places: Float32Array;
  /** `ATTR_STRIDE` an instance, as in a layer. */
  attr: Uint8Array;
}

export function placedArgs({ count, origin, places, attr }: PlacedInstances): Argument[] {
  return [count, ...origin, places, attr];
}

export function readPlaced(results: Results): PlacedInstances {
  return { count: results.number(), origin: results.pair(), places: results.array(), attr: results.array() };
}
