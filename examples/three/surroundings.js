/** The sky, the light, and the open sea beyond the terrain's square. */
import {
  Color,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Fog,
  LinearFilter,
  Mesh,
  MeshStandardMaterial,
  RingGeometry,
  SRGBColorSpace,
} from "three";

const HAZE = new Color(0xc4dff2);
const ZENITH = new Color(0x4f8fd8);

function skyTexture() {
  const [width, rows] = [128, 64];
  const pixels = new Uint8Array(4 * width * rows);
  for (let row = 0; row < rows; row++) {
    const up = Math.max((2 * row) / rows - 1, 0);
    const hex = HAZE.clone()
      .lerp(ZENITH, 1 - Math.exp(-9 * up))
      .getHex();
    for (let x = 0; x < width; x++) pixels.set([hex >> 16, hex >> 8, hex, 255], 4 * (row * width + x));
  }
  const settings = {
    mapping: EquirectangularReflectionMapping,
    colorSpace: SRGBColorSpace,
    magFilter: LinearFilter,
  };
  return Object.assign(new DataTexture(pixels, width, rows), settings, { needsUpdate: true });
}

/**
 * @param {import("three").Scene} scene
 * @param {import("terrane").TerrainAsset} asset @param {import("three").Material} waterMaterial
 */
export function addSurroundings(scene, { size, base = 0, surface }, waterMaterial) {
  scene.background = scene.environment = skyTexture();
  scene.environmentIntensity = 0.95;
  scene.fog = new Fog(HAZE, 0.2 * size, 6 * size);

  const sun = new DirectionalLight(0xffecd0, 3.3);
  sun.position.set(-0.3 * size, 0.58 * size, 0.8 * size);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.5;
  const reach = 0.45 * size;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 2 * size });

  /** A ring of four segments is a square with a square hole. @type {(hole: number) => RingGeometry} */
  const frame = (hole) =>
    new RingGeometry(hole / Math.SQRT2, 15 * size, 4, 8, Math.PI / 4).rotateX(-Math.PI / 2);
  const color = surface?.layers.find(({ name }) => name === "sand")?.color ?? 0;
  const floor = new Mesh(frame(0.98 * size), new MeshStandardMaterial({ color, roughness: 1 }));
  floor.position.y = base - 0.5;
  const sea = new Mesh(frame(size), waterMaterial);
  floor.receiveShadow = sea.receiveShadow = true;
  scene.add(sun, floor, sea);
}
