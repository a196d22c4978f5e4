/** The editor's brushes and results. docs/guides/editing.md is the manual. Positions and lengths are local metres. */
import type { RegridOptions } from "../asset/regrid.js";
import type { EditRules } from "../asset/rules.js";
import type { LayerDetail, TerrainAsset, TerrainLayer, TerrainLayerInput } from "../asset/types.js";
import type { InstanceFields } from "../instances/types.js";
import type { Bytes, DisposableHandle, Heightfield, Rect } from "../runtime/types.js";
import type { EditableWorld } from "../world/link.js";

/** An asset, or a heightfield with any of an asset's parts. */
export type EditableTerrain = Heightfield & Partial<TerrainAsset>;

/** A heightmap as a brush. Its normalised `heights` are used as they are, and a hole has no effect. */
export type BrushImage = Pick<Heightfield, "resolution" | "resolutionZ" | "heights" | "holes">;

export type { EditableWorld, EditRules };

/** What every tool takes. */
export interface ToolBase {
  /**
   * For `raise`, `lower`, `noise` and `stamp`: the metres of one dab. For the others: the share of their full effect that
   * one dab has, where 1 and more is all of it. `biome`, `water`, `dry`, `hole` and `fill` have no degrees. Default: 1.
   */
  strength?: number;
  /** Limits the tool to some of the ground. */
  where?: EditRules;
  /** Multiplies the tool's effect. Its longer side spans the brush; in `applyAll` it is stretched over the area. */
  image?: BrushImage;
  /** Of `noise`, `erode` and `scatter`, and of the dithering of paint. A number or a name. Default: 0. */
  seed?: number | string;
}

/** One number, or the least and the greatest of a random one. */
export type Spread = number | readonly [least: number, greatest: number];

/** Each tool's own settings, by its name. */
export interface ToolOptions {
  /** Lifts the ground by `strength` metres. */
  raise: object;
  /** Sinks the ground by `strength` metres. */
  lower: object;
  /** Averages the ground. A plane stays that plane. */
  smooth: {
    /** Metres over which it averages, at least one sample and at most 32. Default: an eighth of the radius. */
    reach?: number;
  };
  /** Brings the ground to one level. */
  flatten: {
    /** Metres. Default: the ground where the stroke began; in `applyAll`, at the centre of the area. */
    level?: number;
    /** Which way the ground may move. Default: `"both"`. */
    mode?: "both" | "raise" | "lower";
  };
  /**
   * An even slope from `from` to the brush, `radius` to either side. Within a stroke, each ramp takes the place of the
   * last one from the same point, so a drag previews it. Not for `applyAll`.
   */
  ramp: {
    /** Default: where the stroke began. */
    from?: readonly [x: number, z: number];
    /** The height at `from`, in metres. Default: the ground there. */
    fromLevel?: number;
    /** The height at the brush, in metres. Default: the ground there. */
    level?: number;
    /** Which way the ground may move. Default: `"both"`. */
    mode?: "both" | "raise" | "lower";
  };
  /** Cuts slopes into level treads. */
  terrace: {
    /** Metres between treads, which lie at its multiples. Default: a sixteenth of the height range. */
    step?: number;
    /** 0 to 1: the share of each step that is level. Default: 0.6. */
    sharpness?: number;
  };
  /** Fractal noise of about ± `strength`, fixed to the ground. */
  noise: {
    /** Metres across the largest bumps. Default: half the radius; in `applyAll`, a sixteenth of the area's width. */
    size?: number;
    /** 1 to 12. Default: 4. */
    octaves?: number;
  };
  /** `image`, `strength` metres tall. Its brush is square by default. */
  stamp: {
    /** The landform, whose height 0 has no thickness. */
    image: BrushImage;
    /** The last three stand it on `level`, and keep the higher ground, the lower, or only the stamp. Default: `"add"`. */
    mode?: "add" | "subtract" | "max" | "min" | "replace";
    /** A height in metres. Default: as for `flatten`. */
    level?: number;
  };
  /** Raindrops that carry ground downhill. None is lost or made. */
  erode: {
    /** In one dab, or in all of `applyAll`. Default: from `strength` and the area. */
    droplets?: number;
  };
  /** Ground that is too steep slides down. None is lost or made. */
  thermal: {
    /** The steepest slope that stands, from 0 to 89. Default: 35. */
    talusDegrees?: number;
  };
  /** Paints `colors`. */
  color: {
    /** Linear multipliers from 0 to 2; `[1, 1, 1]` takes paint off. */
    color: readonly [red: number, green: number, blue: number];
  };
  /** Paints `biome`. Unpainted ground has index 0, which is named "none" if the terrain has no names. */
  biome: {
    /** An index into `biomeNames`, or a name, which is added to them if it is new. */
    biome: string | number;
  };
  /** Paints a surface layer, blending from what the automatic bands show. The terrain must have a `surface`. */
  weights: {
    /** The index or name of any of the surface's layers; null to go back to the automatic bands. */
    layer: number | string | null;
  };
  /** Paints `water` on the ground that lies below a level. */
  water: {
    /** A height in metres. Default: as for `flatten`. */
    level?: number;
  };
  /** Takes painted water away. */
  dry: object;
  /** Cuts holes, and removes the instances that stood on that ground. */
  hole: object;
  /** Closes holes. Ground that was cut comes back; ground that never had data is spanned from its rim. */
  fill: object;
  /** Adds instances with blue-noise spacing. `strength` sets how full the ground gets. */
  scatter: {
    /** The index or name of a scattered layer. */
    layer: number | string;
    /** The least metres between two of the layer's instances, old ones included. */
    gap: number;
    /** Up to 7.97. Default: `[0.8, 1.2]`. */
    scale?: Spread;
    /** Radians. Default: any. */
    yaw?: Spread;
    /** Linear multipliers from 0 to 2. Default: `[1, 1, 1]`. */
    color?: readonly [red: number, green: number, blue: number];
    /** 0 to 1: the share by which an instance may be lighter or darker. Default: 0.1. */
    variation?: number;
    /** From 0, upright, to 1, along the ground's normal. Default: 0. */
    align?: number;
    /** Metres above the ground; negative sinks them. Default: 0. */
    offset?: number;
  };
  /** Removes instances. `strength` is the chance of each. */
  erase: {
    /** The index or name of a scattered layer. Default: all of them. */
    layer?: number | string;
  };
}

/** The name of a tool. */
export type ToolName = keyof ToolOptions;

/** A tool with its settings. */
export type Tool = {
  [Name in ToolName]: {
    /** Which tool it is. */
    tool: Name;
  } & ToolBase &
    ToolOptions[Name];
}[ToolName];

/** Where a brush is, and its shape. */
export interface BrushShape {
  /** The brush's centre, in metres east of the grid's centre. */
  x: number;
  /** The brush's centre, in metres south of the grid's centre. */
  z: number;
  /** The radius in metres, or half the side of a square brush. */
  radius: number;
  /** 0 to 1: the outer share of the radius over which the effect fades. Default: 1 for `raise`, `lower` and `noise`; else 0.5. */
  falloff?: number;
  /** 0 to 1; multiplies `strength`. It and `radius` are interpolated along a stroke. Default: 1. */
  pressure?: number;
  /** Between a stroke's dabs, in radii. Default: 0.25; for `stamp`, 1. */
  spacing?: number;
  /** Default: `"round"`; for `stamp`, `"square"`. */
  shape?: "round" | "square";
  /** Of a square or an `image`: radians, counter-clockwise from above. Default: 0. */
  rotation?: number;
  /** Dabs here without a line from the stroke's last point, as when the pointer comes back onto the terrain. */
  jump?: boolean;
}

/** What `apply` takes. */
export type Brush = Tool & BrushShape;

/** Options of `applyAll`. */
export interface ApplyAllOptions {
  /** The samples to work on. Default: all. */
  rect?: Rect;
  /** Times that `smooth` or `thermal` goes over the area. Default: 1 for `smooth`, 16 for `thermal`. */
  passes?: number;
  /** Aborting puts the terrain back as it was, and rejects with `aborted`. */
  signal?: AbortSignal;
  /** Hears how many parts of the work are done, and how many there are. */
  onProgress?: (done: number, total: number) => void;
}

/** What an edit changed. */
export interface EditChange {
  /**
   * Holds every sample and instance that changed. It is the whole grid if the change bears on every chunk, and empty if
   * on none, as with `soil` or a dab that only ran into the end of the range.
   */
  rect: Rect;
  /** Keys of the asset, such as `"heights"`, `"colors"` or `"layers"`; and `"weights"` and `"weightLayers"` for the surface's. Any change of paint has `"weights"`. */
  changed: string[];
  /** Present if sculpting ran into an end of the height range: the metres by which it would have passed each. */
  clipped?: {
    /** Metres under `base`, or 0. */
    below: number;
    /** Metres over `base + height`, or 0. */
    above: number;
  };
  /** Present if the change ended a step that is larger than `maxHistoryBytes`. Neither it nor any earlier step can be undone. */
  undoable?: false;
}

/**
 * Why a listener is called. `"stroke"`: work in an open stroke or a running `applyAll`. `"end"`: that became a step; the
 * change sums up what was reported already. `"edit"`: a whole step at once. `"patch"`: `applyPatch`.
 */
export type EditCause = "stroke" | "end" | "edit" | "cancel" | "undo" | "redo" | "patch";

/** Hears of a change once the asset and the history are whole again. */
export type EditListener = (change: EditChange, cause: EditCause) => void;

/** What `write` takes. Each map has the values of `rect`, row by row, in the asset's own units, and is copied. */
export interface EditPatch {
  /** Default: the whole grid. */
  rect?: Rect;
  /** Normalised. Instances follow them. Values past 0..1 are clamped, and reported in `clipped`. */
  heights?: Float32Array;
  /** A byte a sample; any but 0 is a hole. Instances that lose their ground are removed. */
  holes?: Uint8Array;
  /** Three bytes a sample: red, green and blue. */
  colors?: Uint8Array;
  /** An index into `biomeNames` a sample. */
  biome?: Uint8Array;
  /** A normalised level a sample; -1 for none. */
  water?: Float32Array;
  /** Four bytes a sample, for `surface.weights`. The terrain must have a `surface`. */
  weights?: Uint8Array;
  /** The layer that each of those `weights` is for. Default: the first four. */
  weightLayers?: Uint8Array;
  /** Takes the place of the asset's `soil`, whatever the rect; null removes it. */
  soil?: Uint8Array | null;
}

/** What `set` takes: any of an asset's fields. Null removes one that is optional. */
export type AssetFields = { [Key in keyof TerrainAsset]?: TerrainAsset[Key] | null };

/** Options of `createEditor`. */
export interface EditorOptions {
  /** The oldest steps are forgotten to keep within it. A step that alone is larger has `undoable: false`. Default: 256 MiB. */
  maxHistoryBytes?: number;
  /** For a late joiner: that of the editor whose asset this is a snapshot of. */
  terrainId?: string;
}

/**
 * Edits an asset in place. Between `begin` and `end`, all edits make one step of the history; otherwise each is a step.
 * Whatever returns a change returns null if nothing changed. Queries and `TerrainObject`s follow by themselves.
 */
export interface Editor<Asset extends EditableTerrain = TerrainAsset> extends DisposableHandle {
  /** The same object for good, though its fields may be replaced. */
  readonly asset: Asset;
  /** Whether there is a finished step to take back. */
  readonly canUndo: boolean;
  /** Whether there is an undone step to make again. */
  readonly canRedo: boolean;
  /** Of the step that `undo` would take back: what `begin` was given, or else the first tool's or method's name. */
  readonly undoLabel: string | null;
  /** The label of the step that `redo` would make again. */
  readonly redoLabel: string | null;
  /** What the finished steps hold, undone ones included. */
  readonly historyBytes: number;
  /** What its patches name their terrain by. Send it to a late joiner with the snapshot. */
  readonly terrainId: string;
  /** Whether `applyAll` is running. Until it ends, edits, `undo` and `redo` fail with `editor_busy`. */
  readonly busy: boolean;

  /** Opens a stroke, after ending any that is open. */
  begin(label?: string): void;
  /**
   * Outside a stroke, one dab. In a stroke, moves the brush there in a straight line from its last point, and dabs at even
   * distances along the way; the first point, and the first after a change of tool, gets a dab at once.
   */
  apply(brush: Brush): EditChange | null;
  /** Goes on dabbing where the stroke's brush is, 20 times for each second. Call it each frame while the pointer rests. */
  hold(seconds: number): EditChange | null;
  /** Makes the open stroke a step, and returns all that it changed. */
  end(): EditChange | null;
  /** Takes back the open stroke, and stops a running `applyAll`. */
  cancel(): EditChange | null;
  /** Takes back the last step, after ending any open stroke. */
  undo(): EditChange | null;
  /** Makes the last undone step again. Any new step forgets those that were undone. */
  redo(): EditChange | null;

  /** Uses a tool evenly on the whole terrain, a few milliseconds at a time. After a failure the terrain is as it was. */
  applyAll(tool: Tool, options?: ApplyAllOptions): Promise<EditChange | null>;
  /** Copies in maps that were worked out elsewhere. The history keeps only the parts that differ. */
  write(patch: EditPatch): EditChange | null;
  /**
   * Replaces fields, such as `seaLevel`, `surface`, `size` or `layers`, if the asset is valid with them. Nothing is
   * converted, so a new `height` stretches the terrain. The arrays that are given become the asset's. New `holes`
   * remove the instances that lose their ground, unless `layers` are given too.
   */
  set(fields: AssetFields): EditChange | null;
  /** Changes the height range while ground, water and instances keep their metres. Fails if they would not fit. */
  setRange(range: Partial<Pick<Heightfield, "base" | "height">>): EditChange | null;
  /** `regridTerrain`, in place. */
  regrid(options: RegridOptions): EditChange | null;
  /** Adds a scattered layer after the others. Without `instances` it is empty. */
  addLayer(layer: Omit<TerrainLayerInput, "instances"> & Partial<TerrainLayerInput>): EditChange | null;
  /**
   * Changes a scattered layer, given by its index or name. Null removes an optional field. A new `proto` removes the
   * `parts` and `levels` of the old one.
   */
  updateLayer(
    layer: number | string,
    fields: Partial<Omit<TerrainLayer, "count" | "pos" | "attr" | keyof LayerDetail>> & {
      [Key in keyof LayerDetail]?: LayerDetail[Key] | null;
    },
  ): EditChange | null;
  /** Removes a scattered layer, given by its index or name, with its instances. */
  removeLayer(layer: number | string): EditChange | null;

  /** Adds one instance to a layer, given by its index or name, and returns its id. */
  placeInstance(
    layer: number | string,
    fields: InstanceFields & Required<Pick<InstanceFields, "x" | "z">>,
  ): string;
  /** Moves, turns, scales or tints an instance, which keeps its id. Fails with `out_of_range` if there is no such instance. */
  moveInstance(id: string, fields: InstanceFields): EditChange | null;
  /** Removes an instance, if it is there. */
  removeInstance(id: string): EditChange | null;

  /**
   * The results of the steps, undos and redos since the last call, for other editors of the terrain; or null if there
   * were none. An open stroke is not among them.
   */
  takePatch(): Uint8Array<ArrayBuffer> | null;
  /**
   * Applies a patch. Give every editor every patch, its own too, in one order. It may come at any time, and joins no
   * stroke or history. One that is damaged or for another terrain is refused, and changes nothing.
   */
  applyPatch(bytes: Bytes): EditChange | null;

  /** Calls `listener` after each change. Returns a function that unsubscribes. */
  subscribe(listener: EditListener): () => void;
  /** Forgets every step. Call it after changing the asset other than through the editor. */
  clearHistory(): void;
  /** Frees the history. An open stroke stays as it is; a running `applyAll` is taken back. Safe to repeat. */
  dispose(): void;
}

/** Options of `addTiles`. */
export interface AddTilesOptions extends Pick<ApplyAllOptions, "signal" | "onProgress"> {
  /** The height of the new ground, in metres. Default: it goes on smoothly from the ground beside it. */
  level?: number;
}

/** What `set` takes on a world: the fields that its tiles share. */
export type WorldFields = Pick<AssetFields, "seaLevel" | "biomeNames" | "surface" | "soil" | "extraSections">;

/**
 * Edits a world. Positions are world metres, and rects are the world's samples. An edit of ground that is not loaded fails
 * with `not_loaded`, whereas `applyAll`, `addTiles`, `undo`, `redo` and `applyPatch` need none to be.
 */
export interface WorldEditor<World extends EditableWorld = EditableWorld> extends Omit<
  Editor,
  "asset" | "set" | "setRange" | "regrid"
> {
  /** The world that it edits. */
  readonly world: World;
  /** Replaces shared fields. `biomeNames` may not become fewer, and a `surface` keeps the weights that are painted. */
  set(fields: WorldFields): EditChange | null;
  /** Gives the world ground in every tile that a box in world metres overlaps, where it has none. It is one step. */
  addTiles(
    bounds: readonly [x0: number, z0: number, x1: number, z1: number],
    options?: AddTilesOptions,
  ): Promise<EditChange | null>;
}
