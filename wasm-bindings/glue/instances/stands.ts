/** An asset's or a world's instances, as they cross to be searched. exports/terrane/instances.c is the other half. */
import { runsArgs } from "../asset/runs.js";
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import { colliderArgs } from "../asset/values.js";
import type { Box } from "../runtime/boxes.js";
import { call, type Results } from "../runtime/call.js";
import { indexAmong, list, numbers, object, optionalArray, text } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { overlapOf } from "../runtime/rects.js";
import type { Heightfield, Rect, Vec3 } from "../runtime/types.js";
import { fieldArgs, protoArgs } from "../runtime/values.js";
import { samplesUnder } from "../world/grid.js";
import { expectResident, residentLeaves, type ResidentTiles } from "../world/resident.js";
import type { WorldTile } from "../world/types.js";
import { labelsOf, readId, textOf, type InstanceId } from "./ids.js";
import type { TerrainInstance } from "./types.js";

export type Stocked = Heightfield & Partial<Pick<TerrainAsset, "layers" | "instanceMoves">>;

/** A position is `low + code / top * extent`. */
type Lattice = [low: Vec3, extent: Vec3, top: Vec3];

const TOP_CODE = 65535;
/** No instance is scaled by more. */
export const GREATEST_SCALE = 8;

/** The arguments of a `trn_stands`, and the way to read an instance that was found among them. */
export interface Search {
  args: Argument[];
  read(results: Results): TerrainInstance;
}

function shapeArgs({ proto }: TerrainLayer, name: string): Argument[] {
  const args = protoArgs(proto, name);
  if (!proto.bounds) return [true, ...args, false];
  const ends = (["min", "max"] as const).flatMap((end) =>
    numbers(proto.bounds?.[end], `${name}.bounds.${end}`, 3),
  );
  return [true, ...args, true, ...ends];
}

/** A terrain's instances at one moment. */
export class Stands {
  readonly layers: readonly TerrainLayer[];
  /** Of a world. */
  readonly tiles: ResidentTiles | undefined;
  readonly #asset: Stocked | undefined;
  readonly #labels: number[];
  readonly #moves: Uint8Array | null;
  readonly #lattice: Lattice;

  private constructor(asset: Stocked | undefined, tiles: ResidentTiles | undefined, lattice: Lattice) {
    const { layers, instanceMoves } = tiles?.shared ?? (asset as Stocked);
    this.layers = list(layers ?? [], "layers");
    for (const [i, layer] of this.layers.entries())
      text(object(layer, `layers[${i}]`).name, `layers[${i}].name`);
    this.tiles = tiles;
    this.#asset = asset;
    this.#labels = labelsOf(this.layers);
    this.#moves = optionalArray(instanceMoves, "instanceMoves", Uint8Array);
    this.#lattice = lattice;
  }

  static ofAsset(asset: Stocked): Stands {
    const [, , size, sizeZ, base, height] = fieldArgs(asset) as [0, 0, number, number, number, number];
    return new Stands(asset, undefined, [
      [-size / 2, base, -sizeZ / 2],
      [size, height, sizeZ],
      [TOP_CODE, TOP_CODE, TOP_CODE],
    ]);
  }

  static ofWorld(tiles: ResidentTiles): Stands {
    const { origin, base, size, height, fineness, steps } = tiles.grid;
    return new Stands(undefined, tiles, [
      [origin[0], base, origin[1]],
      [size[0], height, size[1]],
      [TOP_CODE * fineness[0], steps, TOP_CODE * fineness[1]],
    ]);
  }

  /** The indices of some layers, or of all. A name stands for every layer that has it. */
  indicesOf(given: readonly (number | string)[] | undefined, option: string, mayLack = false): number[] {
    const names = this.layers.map(({ name }) => name);
    if (given === undefined) return [...names.keys()];
    const wanted = list(given, option);
    for (const each of wanted)
      if (!mayLack || !(typeof each === "string" || Number.isInteger(each))) indexAmong(each, option, names);
    return [...names.keys()].filter((i) => wanted.includes(i) || wanted.includes(names[i] as string));
  }

  labelOf(index: number): number {
    return this.#labels[index] as number;
  }

  #samplesUnder(tiles: ResidentTiles, box: Box): Rect {
    return overlapOf(samplesUnder(tiles.grid, box), tiles.extent);
  }

  /** Refuses a box of a world that has a leaf which is not in memory. */
  expectLoaded(box: Box, what: string): void {
    if (this.tiles) expectResident(this.tiles, this.#samplesUnder(this.tiles, box), what);
  }

  /** A world's leaves under a box that are in memory. */
  leavesUnder(box: Box): WorldTile[] {
    return this.tiles ? residentLeaves(this.tiles, this.#samplesUnder(this.tiles, box)) : [];
  }

  /** @param tiles Those of a world that are to be searched. */
  search(indices: readonly number[], tiles: readonly WorldTile[], withShapes = false): Search {
    const asset = this.#asset;
    const stands = indices.flatMap((index) => {
      const [layer, name] = [this.layers[index] as TerrainLayer, `layers[${index}]`];
      const id = this.tiles?.shared.layerIds[index];
      const stocks: Argument[][] = asset
        ? [runsArgs(asset, layer, name)]
        : tiles
            .flatMap((tile) => tile.layers.filter((each) => each.layer === id))
            .map(({ order, pos, attr }) => [order.length, pos, attr, null]);
      const rest = [
        this.labelOf(index),
        ...colliderArgs(layer.collider, `${name}.collider`),
        ...(withShapes ? shapeArgs(layer, `${name}.proto`) : [false]),
      ];
      return stocks.filter(([count]) => count !== 0).map((stock) => ({ index, args: [...stock, ...rest] }));
    });
    return {
      args: [
        ...(asset ? [true, ...fieldArgs(asset)] : [false]),
        ...this.#lattice.flat(),
        this.#moves,
        stands.length,
        ...stands.flatMap(({ args }) => args),
      ],
      read: (results) => {
        const layerIndex = stands[results.number()]?.index as number;
        const [id, [x, y, z], [scale, yaw]] = [textOf(readId(results)), results.vector(), results.pair()];
        const { name: layer } = this.layers[layerIndex] as TerrainLayer;
        return { id, layer, layerIndex, x, y, z, scale, yaw, color: results.vector(), tilt: results.pair() };
      },
    };
  }

  within(indices: readonly number[], box: Box, radius = Infinity): TerrainInstance[] {
    const search = this.search(indices, this.leavesUnder(box));
    return call("stands_find", [...search.args, ...box, radius]).list((results) => search.read(results));
  }

  /** Where an instance stands if it exists; null if it is known not to. */
  locate(id: InstanceId): [x: number, z: number] | null {
    const across = call("moves_locate", [this.#moves, ...id]).pair();
    const [low, extent, top] = this.#lattice;
    const [x = NaN, z = NaN] = across.map((each, axis) => {
      const codes = top[2 * axis] as number;
      const code = Math.round((each * codes) / TOP_CODE);
      return (low[2 * axis] as number) + (code / codes) * (extent[2 * axis] as number);
    });
    return Number.isFinite(x + z) && this.#labels.includes(id[0]) ? [x, z] : null;
  }

  get(id: InstanceId): TerrainInstance | null {
    const [place, wanted] = [this.locate(id), textOf(id)];
    if (!place) return null;
    const box = [...place, ...place] as const;
    this.expectLoaded(box, "The instance's ground");
    return this.within([this.#labels.indexOf(id[0])], box).find((each) => each.id === wanted) ?? null;
  }
}
