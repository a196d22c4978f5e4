/** Gives a place on Earth to the sheets that have none, such as a descriptor, so that they can be joined to the others. */
import { TerraneError } from "../../glue/runtime/error.js";
import type { Geo } from "../../glue/runtime/types.js";
import { latticesOf, type Lattice, type SourceSheet } from "./lattice.js";
import { geoOf, type Placing } from "./placement.js";

/** The sheet in another place. It is read as before. */
const lyingAt = (sheet: SourceSheet, geo: Geo): SourceSheet =>
  Object.assign({}, sheet, { geo, origin: undefined, read: sheet.read.bind(sheet) });

/** The sheets in their order, of which `bounds` or `center` has placed those that had no place. */
export async function withPlaces(sheets: SourceSheet[], placing: Placing): Promise<SourceSheet[]> {
  const unplaced = sheets.filter(({ geo }) => !geo);
  const option = (["bounds", "center"] as const).find((name) => placing[name] !== undefined);
  if (!option || unplaced.length === 0) return sheets;
  const [lattice, other] = (await latticesOf(unplaced)) as [Lattice, Lattice?];
  if (other)
    throw new TerraneError(
      "invalid_argument",
      "can place one grid, but the sheets that have no place lie on several.",
      { option },
    );
  const { crs, bounds } = geoOf(lattice, placing);
  const [west, south, east, north] = bounds;
  // As in GeoJSON, such bounds cross the antimeridian.
  const width = east < west ? east + 360 - west : east - west;
  const across = (x: number): number => west + (width * x) / lattice.cells[0];
  const down = (z: number): number => north + ((south - north) * z) / lattice.cells[1];
  const placed = new Map(
    lattice.members.map(({ sheet, rect: { x0, z0, x1, z1 } }) => [
      sheet,
      lyingAt(sheet, {
        crs,
        bounds: unplaced.length > 1 ? [across(x0), down(z1), across(x1), down(z0)] : bounds,
      }),
    ]),
  );
  return sheets.map((sheet) => placed.get(sheet) ?? sheet);
}
