/** Lines over the Earth, and whether the ground blocks them. See terrane/route.h. */
import { call } from "./module.js";

/**
 * Points along the great circles between corners, and their metres from the start.
 * @param corners A longitude and a latitude for each.
 * @param step The most metres between points.
 */
export function routeThrough(
  corners: Float64Array,
  step: number,
): { coordinates: Float64Array; distances: Float64Array } {
  const results = call("route_make", [corners, step]);
  return { coordinates: results.array(), distances: results.array() };
}

/**
 * The least metres by which a line of sight clears a profile, or NaN if an end has no ground; and the index of the first
 * sample in its way, or -1.
 */
export function sightOver(
  distances: Float64Array,
  heights: Float64Array,
  above: [observer: number, target: number],
  refraction: number,
): [clearance: number, blocked: number] {
  return call("line_of_sight", [distances, heights, ...above, refraction]).pair();
}
