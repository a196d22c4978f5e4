/** The constants of the ground's shader, which its GLSL and its nodes share. docs/guides/ground.md gives the algorithm. */

/** The bits of a layer's style. */
export const TEXTURED = 1;
/** It has a normal or a roughness image. */
export const HAS_RELIEF = 2;
/** It is also projected from the sides, and is blended by its heights. */
export const SOLID = 4;
/** Its repeats are hidden. */
export const SHUFFLED = 8;

/** Repeats are counted in fixed point, so that a 32-bit product wraps after 256 of them without any error. */
export const STEPS_A_REPEAT = 2 ** 24;

/** Square metres. It keeps a pixel's area above 0 where a float cannot tell its corners apart. */
export const TINY = 1e-15;

/** A sample's weight doubles this many times from the lowest height to the highest. */
export const HEIGHT_BIAS = 12;
/** The power of a layer's share in its weight, from far to near. */
export const FAR_SHARPNESS = 1.3;
export const NEAR_SHARPNESS = 3;
/** Texels a pixel, between which that changes. */
export const NEAR_TEXELS = 0.05;
export const FAR_TEXELS = 0.4;
/** A solid layer is not read below this share. */
export const LEAST_SHARE = 0.03;

/** A projection, or a corner of the shuffling lattice, is not read below this part of the greatest. */
export const LEAST_PLANE = 0.4;
export const LEAST_CORNER = 0.6;

/** Each octave of a texture is 2 to this power times as large as the one before. */
export const OCTAVE_BITS = 3;
/**
 * The next octave begins to show when a repeat spans fewer pixels than this, on soil and on a wall of rock. Rock looks like itself at
 * any scale. Blades and pebbles do not, so theirs stay too small on screen to be told from grain.
 */
export const SOIL_PIXELS = 44;
export const ROCK_PIXELS = 512;
/** How much the octaves after the first show. */
export const SOIL_OCTAVES = 0.7;
export const ROCK_OCTAVES = 0.9;
/** Steep ground is taken for rock as its mean blue over its mean green passes from the one to the other. */
export const SOIL_BLUE = 0.39;
export const ROCK_BLUE = 0.47;

/** Noise of four scales: metres of its cells, how far it moves the border of two layers, and how far it shades one. */
export const NOISE = [
  { metres: 1.1, border: 0.22, shade: 0.04 },
  { metres: 4.7, border: 0.16, shade: 0.07 },
  { metres: 21, border: 0.08, shade: 0.09 },
  { metres: 97, border: 0, shade: 0.1 },
] as const;
