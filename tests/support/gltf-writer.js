/** Writes glTF as a modelling program would, and shares nothing with the library. */
const COMPONENTS = { Int8: 5120, Uint8: 5121, Int16: 5122, Uint16: 5123, Uint32: 5125, Float32: 5126 };
const TYPES = [undefined, "SCALAR", "VEC2", "VEC3", "VEC4"];

const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export class Gltf {
  json = { asset: { version: "2.0" } };
  #data = [];
  #length = 0;

  /** Returns the item's index in its list. */
  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  /** Returns where in the buffer it is. */
  store({ buffer, byteOffset, byteLength }) {
    const place = { buffer: 0, byteOffset: this.#length, byteLength };
    this.#data.push(padded(Buffer.from(buffer, byteOffset, byteLength), 0));
    this.#length += this.#data.at(-1).length;
    return place;
  }

  view(values, more) {
    return this.add("bufferViews", { ...this.store(values), ...more });
  }

  accessor(values, width, more) {
    const componentType = COMPONENTS[values.constructor.name.replace("Array", "")];
    const form = { componentType, count: values.length / width, type: TYPES[width] };
    return this.add("accessors", { ...form, bufferView: more?.bufferView ?? this.view(values), ...more });
  }

  /** Returns a material's reference to it. */
  texture(file, more) {
    const source = this.add("images", { bufferView: this.view(file), mimeType: "image/png" });
    return { index: this.add("textures", { source, ...more }) };
  }

  primitive({ positions, normals, uvs, colors, indices }, material) {
    const floats = (values, width) => values && this.accessor(Float32Array.from(values), width);
    return {
      attributes: {
        POSITION: floats(positions, 3),
        NORMAL: floats(normals, 3),
        TEXCOORD_0: floats(uvs, 2),
        COLOR_0: floats(colors, 3),
      },
      indices: indices && this.accessor(Uint32Array.from(indices), 1),
      material: material && this.add("materials", material),
    };
  }

  /** With no `scenes`, every node is drawn. */
  node(primitives, more) {
    return this.add("nodes", { mesh: this.add("meshes", { primitives }), ...more });
  }

  #document(uri) {
    const [, ...others] = this.json.buffers ?? [];
    return JSON.stringify({ ...this.json, buffers: [{ byteLength: this.#length, uri }, ...others] });
  }

  /** As a .gltf file that has its buffer in an address. */
  text(uri = `data:application/octet-stream;base64,${Buffer.concat(this.#data).toString("base64")}`) {
    return Buffer.from(this.#document(uri));
  }

  glb() {
    const json = padded(Buffer.from(this.#document()), " ");
    const chunks = [words(json.length), Buffer.from("JSON"), json, words(this.#length), Buffer.from("BIN\0")];
    return Buffer.concat([
      Buffer.from("glTF"),
      words(2, 28 + json.length + this.#length),
      ...chunks,
      ...this.#data,
    ]);
  }
}
