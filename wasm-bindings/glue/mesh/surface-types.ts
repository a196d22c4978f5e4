/** Where a layer paints by itself. A bound that is left out does not limit it. */
export interface AutoBand {
  /** Metres. */
  heightMin?: number;
  heightMax?: number;
  /** `1 - normal.y`: 0 is flat and 1 vertical. */
  slopeMin?: number;
  slopeMax?: number;
}

/** The textures of a kind of ground. Each is the bytes of a PNG, JPEG or WebP file, and is saved as it is. */
export interface SurfaceTextures {
  /** sRGB. */
  color?: Uint8Array;
  /** In tangent space, with green pointing up the image. */
  normal?: Uint8Array;
  /** Grey: black is smooth. */
  roughness?: Uint8Array;
  /** Grey: white is high. */
  height?: Uint8Array;
}

/** One material that covers the ground, such as grass or rock. */
export interface SurfaceLayer {
  name: string;
  /** Names a material of the user's own. */
  materialRef?: string;
  /** sRGB, as `"#rrggbb"`. */
  color?: string;
  /** Repeats of its texture along a chunk's side. */
  tiling: number;
  /** The metres that one repeat of its textures spans. Without it, `tiling` applies. */
  size?: number;
  auto?: AutoBand;
  /** Shows only where it is painted: it is no part of the base, and has no `auto`. Default: false. */
  paintOnly?: boolean;
  textures?: SurfaceTextures;
}

/** What covers the ground. docs/guides/layers.md gives the rules. */
export interface Surface {
  /** As in a descriptor; `tiling` is 8 if it is left out. With no layers, the ground is shaded by height. */
  layers: (Omit<SurfaceLayer, "tiling"> & { tiling?: number })[];
  /** The paint: four weights a sample. They are for the first four layers, unless there are `weightLayers`. */
  weights?: Uint8Array;
  /** Four a sample: the index of the layer that each of the `weights` is for. */
  weightLayers?: Uint8Array;
}

/** Rules that name a surface's layers, by name or index. */
export interface SurfaceRules {
  /** Only on these layers, in proportion to their share of the ground; never where another has twice as much. */
  on?: readonly (string | number)[];
  /** Less where these layers have a share of the ground, and never where they have half of it. */
  notOn?: readonly (string | number)[];
}
