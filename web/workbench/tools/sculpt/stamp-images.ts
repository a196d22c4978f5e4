/** The heightmaps that the stamp offers, and their pictures. */
import {
  createEditor,
  generateHeightfield,
  measureHeightfield,
  regridTerrain,
  shadedRelief,
  writeRect,
  type Heightfield,
} from "terrane";
import { DataTexture, FloatType, LinearFilter, MathUtils, RedFormat, type Texture } from "three";
import { element } from "../../ui/dom.js";

const SAMPLES = 257;
const PICTURE_SAMPLES = 97;

/** From the distance to the centre in radii, and from rough ground between 0 and 1. */
type Profile = (away: number, rough: number, x: number) => number;

const { smoothstep } = MathUtils;
const within = (away: number, inner: number, outer: number): number => 1 - smoothstep(away, inner, outer);

const PROFILES: Record<string, Profile> = {
  Peak: (away, rough) => Math.max(1 - away, 0) ** 1.3 * (0.4 + rough),
  Range: (away, rough, x) => within(Math.sqrt(3 * away ** 2 - 2 * x ** 2), 0, 1.05) * (0.1 + rough),
  Volcano: (away, rough) =>
    (Math.exp(-2.6 * Math.hypot(away - 0.16, 0.015) * (away < 0.16 ? 1.4 : 1)) + 0.3 * away * rough) *
    within(away, 0.45, 1),
  Mesa: (away, rough) => {
    const edge = away + 0.5 * (0.4 - rough);
    return (
      (0.55 * within(edge, 0.44, 0.52) + 0.4 * within(edge, 0.35, 0.9) + 0.05 * rough) * within(away, 0.8, 1)
    );
  },
  Crater: (away, rough) => Math.exp(-7 * Math.hypot(away - 0.5, 0.03)) * (0.5 + rough) * within(away, 0.7, 1),
};

function shaped(name: string, profile: Profile): Heightfield {
  const shape = {
    size: 2000,
    height: 700,
    featureSize: 800,
    ridges: 0.9,
    erosion: 0.8,
    island: 0,
    seaLevel: 0.01,
  };
  const ground = generateHeightfield({ ...shape, seed: name, resolution: SAMPLES }).heights;
  const place = (index: number): number => (2 * index) / (SAMPLES - 1) - 1;
  const heights = ground.map((rough, i) => {
    const [x, z] = [place(i % SAMPLES), place(Math.floor(i / SAMPLES))];
    return profile(Math.hypot(x, z), rough, x);
  });
  const top = heights.reduce((most, each) => Math.max(most, each));
  return { resolution: SAMPLES, size: 2, height: 0.7, heights: heights.map((each) => each / top) };
}

/** A stamp rises from its range's bottom to its top, so the range is fitted to the ground. */
export function fillingItsRange({ resolution, resolutionZ, heights, holes }: Heightfield): Heightfield {
  const field = { resolution, resolutionZ, heights, holes, size: 1, height: 1 };
  const { min, max } = measureHeightfield(field);
  if (min === null || max === null || max - min < 1e-6)
    throw new Error("It is level, so it would make no stamp.");
  const editor = createEditor(field, { maxHistoryBytes: 0 });
  editor.setRange({ base: min, height: max - min });
  editor.dispose();
  return field;
}

export class StampImage {
  readonly name: string;
  readonly field: Heightfield;
  readonly picture = element("canvas", {
    width: PICTURE_SAMPLES,
    height: PICTURE_SAMPLES,
    ariaHidden: "true",
  });
  /** The picture that the ring shows. It is square, with the image in its middle. */
  readonly texture: Texture;

  constructor(name: string, field: Heightfield) {
    this.name = name;
    this.field = field;
    const { resolution, resolutionZ = resolution, heights, holes } = field;
    const scale = (PICTURE_SAMPLES - 1) / (Math.max(resolution, resolutionZ) - 1);
    const [columns, rows] = [resolution, resolutionZ].map((count) => Math.ceil((count - 1) * scale) + 1) as [
      number,
      number,
    ];
    const plain = {
      resolution,
      resolutionZ,
      heights,
      holes,
      size: columns,
      sizeZ: rows,
      height: PICTURE_SAMPLES / 3,
    };
    const small = regridTerrain(plain, { resolution: [columns, rows] });
    const [left, top] = [(PICTURE_SAMPLES - columns) >> 1, (PICTURE_SAMPLES - rows) >> 1];

    const { width, height, pixels } = shadedRelief(small, { sea: null });
    this.picture.getContext("2d")?.putImageData(new ImageData(pixels, width, height), left, top);
    const shades = new Float32Array(PICTURE_SAMPLES ** 2);
    const middle = { x0: left, z0: top, x1: left + columns - 1, z1: top + rows - 1 };
    writeRect(shades, PICTURE_SAMPLES, middle, small.heights);
    this.texture = new DataTexture(shades, PICTURE_SAMPLES, PICTURE_SAMPLES, RedFormat, FloatType);
    // Every GPU can filter half floats.
    this.texture.internalFormat = "R16F";
    Object.assign(this.texture, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
  }
}

export function builtInImages(): StampImage[] {
  return Object.entries(PROFILES).map(([name, profile]) => new StampImage(name, shaped(name, profile)));
}
