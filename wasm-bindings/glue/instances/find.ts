/** Reading single instances of an asset or a world. */
import type { TerrainAsset } from "../asset/types.js";
import { checkBox, type Box } from "../runtime/boxes.js";
import { call } from "../runtime/call.js";
import { finite, knownOptions, numbers, object, record, refuse } from "../runtime/checks.js";
import type { Heightfield } from "../runtime/types.js";
import { linkOf, type EditableWorld } from "../world/link.js";
import { parseId } from "./ids.js";
import { GREATEST_SCALE, Stands, type Stocked } from "./stands.js";
import type { FindInstancesOptions, InstanceArea, TerrainInstance } from "./types.js";

function standsOf(terrain: Stocked | EditableWorld): Stands {
  const link = linkOf(object(terrain, "terrain"));
  return link ? Stands.ofWorld(link.tiles) : Stands.ofAsset(terrain as Stocked);
}

const round = (x: number, z: number, reach: number): Box => [x - reach, z - reach, x + reach, z + reach];

const length = (value: number, name: string): number =>
  finite(value, name) >= 0 ? value : refuse(value, name, "0 or more");

/** The instance with an id, or null if there is none. On a world, its ground must be loaded. */
export function getInstance(
  terrain: (Heightfield & Partial<TerrainAsset>) | EditableWorld,
  id: string,
): TerrainInstance | null {
  return standsOf(terrain).get(parseId(id));
}

/** The x and z at which an instance stands if it still exists; null if it is known not to. It needs nothing to be loaded. */
export function locateInstance(
  terrain: (Heightfield & Partial<TerrainAsset>) | EditableWorld,
  id: string,
): [x: number, z: number] | null {
  return standsOf(terrain).locate(parseId(id));
}

/** The instances whose feet are in an area, layer by layer. On a world, the area must be loaded. */
export function findInstances(
  terrain: (Heightfield & Partial<TerrainAsset>) | EditableWorld,
  area: InstanceArea,
  options: FindInstancesOptions = {},
): TerrainInstance[] {
  const stands = standsOf(terrain);
  const indices = stands.indicesOf(knownOptions(options, ["layers"]).layers, "layers");
  const circle =
    "length" in object(area, "area")
      ? undefined
      : record(area as Exclude<InstanceArea, Box>, "area", ["x", "z", "radius"]);
  const box = circle
    ? round(finite(circle.x, "area.x"), finite(circle.z, "area.z"), length(circle.radius, "area.radius"))
    : checkBox(area as Box, "area");
  stands.expectLoaded(box, "The area");
  return stands.within(indices, box, circle?.radius);
}

/**
 * The instance whose collider is at a point, such as that of a physics engine's hit or contact; or null. Of several, it is the
 * one whose surface is nearest. On a world, only the leaves in memory count.
 * @param within Metres by which the point may lie outside the collider.
 */
export function instanceTouching(
  terrain: (Heightfield & Partial<TerrainAsset>) | EditableWorld,
  point: ArrayLike<number>,
  within = 1,
): TerrainInstance | null {
  const [stands, at] = [standsOf(terrain), numbers(point, "point", 3) as [number, number, number]];
  const indices = [...stands.layers.keys()].filter((index) => stands.layers[index]?.collider);
  // Only a world needs this, to choose its leaves.
  const reaches = (stands.tiles ? stands.layers : []).map(({ collider: own }) =>
    own ? Math.hypot(own.radius, own.radius, own.height) : 0,
  );
  const reach = GREATEST_SCALE * Math.max(0, ...reaches) + length(within, "within");
  const search = stands.search(indices, stands.leavesUnder(round(at[0], at[2], reach)));
  const results = call("stands_touch", [...search.args, ...at, within]);
  return results.flag() ? search.read(results) : null;
}
