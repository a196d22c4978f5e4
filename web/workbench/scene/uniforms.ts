/**
 * What all shaders share. They work relative to the eye, whose place is reduced in float64 beforehand, so that a terrain
 * far from the origin is drawn as exactly as one at it.
 */
import { Color, ShaderMaterial, Vector2, Vector3, type ShaderMaterialParameters, type Texture } from "three";
import { MARKS, markUniforms } from "./marks.js";
import { shadowUniforms } from "./shadows.js";
import { TILE_MARKS, tileUniforms } from "./tile-marks.js";

const uniform = <T>(value: T): { value: T } => ({ value });

export const uniforms = {
  sunDirection: uniform(new Vector3()),
  sunColor: uniform(new Color()),
  zenithColor: uniform(new Color()),
  horizonColor: uniform(new Color()),
  /** Extinction a metre at `datum`, and the metres in which it thins by e. */
  hazeDensity: uniform(0),
  hazeHeight: uniform(1),
  hasSea: uniform(false),
  /** The y of the sea, even in a view that draws none, or else of the lowest ground. */
  datum: uniform(0),
  /** The least and the greatest y of the ground. */
  heightRange: uniform(new Vector2(0, 1)),
  /** Metres from the lowest ground down to the foot of the plinth; 0 without one. */
  plinthDepth: uniform(0),
  /** Metres in one unit of the patterns of cover, waves and clouds, and the eye's x and z in those units. */
  grain: uniform(1),
  eyeInPattern: uniform(new Vector2()),
  /** The eye's x and z in the repeat of the ripples, in metres, and the seconds for which they have moved. */
  ripples: uniform(new Vector3()),
  /** Radians that a pixel spans. */
  pixelAngle: uniform(0),
  /** Metres from the survey's first sample to the eye, and between its samples. */
  eyeInSurvey: uniform(new Vector2()),
  surveyStep: uniform(new Vector2(1, 1)),
  /** 1 if the survey has every sample of the terrain. */
  surveyExact: uniform(0),
  heightMap: uniform<Texture | null>(null),
  reliefMap: uniform<Texture | null>(null),
  horizonMap: uniform<Texture | null>(null),
  noiseMap: uniform<Texture | null>(null),
};

export const sharedUniforms = { ...uniforms, ...markUniforms, ...tileUniforms, ...shadowUniforms };

export const SHARED_GLSL = /* glsl */ `
uniform vec3 sunDirection, sunColor, zenithColor, horizonColor, ripples;
uniform float hazeDensity, hazeHeight, datum, grain, pixelAngle, surveyExact;
uniform bool hasSea;
uniform vec2 heightRange, eyeInPattern, eyeInSurvey, surveyStep;
uniform highp sampler2D heightMap;
uniform sampler2D reliefMap, horizonMap, noiseMap;
${MARKS}${TILE_MARKS}`;

/** A material whose fragment shader sees the shared uniforms, besides its own. */
export function sharedMaterial(
  parameters: ShaderMaterialParameters & { fragmentShader: string },
): ShaderMaterial {
  return new ShaderMaterial({
    ...parameters,
    uniforms: { ...sharedUniforms, ...parameters.uniforms },
    fragmentShader: SHARED_GLSL + parameters.fragmentShader,
  });
}
