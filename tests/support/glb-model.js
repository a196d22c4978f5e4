/** A model as a modelling program writes it: a textured triangle, which a mirrored node and a moved one both use. */
import { PNG } from "pngjs";

function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

/** The triangle is 2 m wide and 4 m tall. Its texture is red at its foot and blue at its tip. */
export function glbModel(changes = {}) {
  const positions = Buffer.from(Float32Array.of(0, 0, 0, 2, 0, 0, 0, 4, 0).buffer);
  const uvs = Buffer.from(Float32Array.of(0, 0, 0.4, 0, 1, 1).buffer);
  const image = PNG.sync.write({ width: 2, height: 1, data: Buffer.of(255, 0, 0, 255, 0, 0, 255, 255) });
  const data = padded(Buffer.concat([positions, uvs, image]), 0);
  const vertices = { componentType: 5126, count: 3 };
  const document = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { mesh: 0, translation: [0, 0, 1] },
      { mesh: 0, scale: [-1, 1, 1] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [
      { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, baseColorFactor: [0.5, 1, 1, 1] } },
    ],
    textures: [{ source: 0 }],
    images: [{ bufferView: 2, mimeType: "image/png" }],
    accessors: [
      { ...vertices, bufferView: 0, type: "VEC3", min: [0, 0, 0], max: [2, 4, 0] },
      { ...vertices, bufferView: 1, type: "VEC2" },
    ],
    bufferViews: [
      { buffer: 0, byteOffset: 0, byteLength: 36 },
      { buffer: 0, byteOffset: 36, byteLength: 24 },
      { buffer: 0, byteOffset: 60, byteLength: image.length },
    ],
    buffers: [{ byteLength: data.length }],
    ...changes,
  };
  const json = padded(Buffer.from(JSON.stringify(document)), " ");
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const head = [Buffer.from("glTF"), words(2, 28 + json.length + data.length)];
  return Buffer.concat([
    ...head,
    words(json.length),
    Buffer.from("JSON"),
    json,
    words(data.length),
    Buffer.from("BIN\0"),
    data,
  ]);
}
