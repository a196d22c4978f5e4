/** The capability's values, by world, level, zone and entity. */
import { flag, knownOptions, object, positive, refuse, text } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import type { Vec3 } from "../runtime/types.js";
import type { TerrainScope, TerrainValues } from "./capability-types.js";
import { call } from "./module.js";
import { footprintArgs } from "./values.js";

/** The values where no scope has any. */
export const TERRAIN_DEFAULTS: Readonly<TerrainValues> = /* @__PURE__ */ Object.freeze({
  sinkage: true,
  footprint: undefined,
});

type Values = Partial<TerrainValues>;

function holds(area: readonly Argument[], [x, , z]: Vec3): boolean {
  return call("soil_footprint_holds", [...area, x, z]).flag();
}

function checkedCopy(values: Values): Values {
  const { sinkage, footprint } = knownOptions(object(values, "values"), ["sinkage", "footprint"]);
  return {
    ...(sinkage !== undefined && { sinkage: flag(sinkage, "sinkage") }),
    // Here undefined is a value, with which a narrow scope goes back to the sphere.
    ...("footprint" in values && {
      footprint: footprint === undefined ? undefined : positive(footprint, "footprint"),
    }),
  };
}

export class Scopes<Body extends object> {
  #world: Values = {};
  readonly #levels = new Map<string | undefined, Values>();
  readonly #zones = new Map<string | undefined, { values: Values; area?: Argument[] }>();
  readonly #entities = new WeakMap<Body, Values>();
  readonly #places = new WeakMap<Body, { level?: string; zone?: string }>();

  set(scope: TerrainScope<Body>, given: Values): void {
    const values = checkedCopy(given);
    if (scope === "world") {
      this.#world = values;
    } else if ("entity" in Object(scope) && "entity" in scope) {
      this.#entities.set(object(knownOptions(scope, ["entity"]).entity, "entity"), values);
    } else if ("zone" in Object(scope) && "zone" in scope) {
      const given = knownOptions(scope, ["zone", "area"]).area;
      const area = given == null ? undefined : footprintArgs(given);
      // The core checks the area now, so that no step fails later.
      if (area) holds(area, [0, 0, 0]);
      this.#zones.set(text(scope.zone, "zone"), { values, area });
    } else if ("level" in Object(scope) && "level" in scope) {
      this.#levels.set(text(knownOptions(scope, ["level"]).level, "level"), values);
    } else {
      refuse(scope, "scope", '"world", or an object with a level, a zone or an entity');
    }
  }

  assign(body: Body, place: { level?: string; zone?: string }): void {
    const { level, zone } = knownOptions(place, ["level", "zone"]);
    if (level !== undefined) text(level, "level");
    if (zone !== undefined) text(zone, "zone");
    this.#places.set(object(body, "body"), { level, zone });
  }

  /** Among zones, the body's own wins; and then, of those that it is over, the one that was made last. */
  valuesOf(body: Body, centre: Vec3 | undefined): TerrainValues {
    const place = this.#places.get(body);
    const values = { ...TERRAIN_DEFAULTS, ...this.#world, ...this.#levels.get(place?.level) };
    for (const zone of this.#zones.values())
      if (zone.area && centre && holds(zone.area, centre)) Object.assign(values, zone.values);
    return Object.assign(values, this.#zones.get(place?.zone)?.values, this.#entities.get(body));
  }
}
