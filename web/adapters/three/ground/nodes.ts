/**
 * The ground's shader for WebGPURenderer, on both of its back ends. It follows glsl.ts step by step, which has the comments. A value
 * that is used twice is made a variable where it arises, or three.js would work it out inside the first branch that needs it.
 */
import type { MeshStandardNodeMaterial, Node, NodeBuilder, TextureNode } from "three/webgpu";
import type { Tsl } from "../preparation.js";
import { TARGET_ATTRIBUTE, type GroundInputs, type GroundVariant } from "./inputs.js";
import * as tuning from "./tuning.js";

type Float = Node<"float">;
type Vec2 = Node<"vec2">;
type Vec3 = Node<"vec3">;
type Vec4 = Node<"vec4">;
type TextureName = "groundMaps" | "groundLayers" | "groundColors" | "groundReliefs";

/** What is known of a pixel before its layers are. */
interface Pixel {
  dx: Vec3;
  dy: Vec3;
  metres: Float;
  steepness: Float;
  planes: Vec3;
  sharpness: Float;
  borders: Vec4;
  shades: Vec4;
}

class GroundGraph {
  readonly textures: Record<TextureName, TextureNode>;
  readonly grid: Vec4;
  readonly #tsl: Tsl;
  readonly #place: Vec4;
  readonly #start: Vec4;
  readonly #position: Vec3;
  /** A function of the shader, because it is needed 18 times. */
  readonly #hash: (point: Vec2, period: number) => Vec4;

  constructor(tsl: Tsl, inputs: GroundInputs) {
    const { texture, uniform } = (this.#tsl = tsl);
    const nodeOf = (name: TextureName): TextureNode => texture(inputs[name].value, tsl.vec2(0));
    this.textures = {
      groundMaps: nodeOf("groundMaps"),
      groundLayers: nodeOf("groundLayers"),
      groundColors: nodeOf("groundColors"),
      groundReliefs: nodeOf("groundReliefs"),
    };
    this.grid = uniform(inputs.groundGrid.value);
    this.#place = uniform(inputs.groundPlace.value);
    this.#start = uniform(inputs.groundStart.value);
    this.#position = tsl.positionLocal;
    this.#hash = tsl
      .Fn(([point, period]: [Vec2, Float]) => this.#hashOf(point, period))
      .setLayout({
        name: "groundHash",
        type: "vec4",
        inputs: [
          { name: "point", type: "vec2" },
          { name: "period", type: "float" },
        ],
      });
  }

  #field(word: Node<"uint">, from: number, bits: number): Float {
    const { float, uint } = this.#tsl;
    return float(word.shiftRight(uint(from)).bitAnd(uint(2 ** bits - 1)));
  }

  #bytesOf(word: Node<"uint">): Vec4 {
    const byte = (index: number): Float => this.#field(word, 8 * index, 8);
    return this.#tsl.vec4(byte(0), byte(1), byte(2), byte(3));
  }

  #has(style: Float, bit: number): Node<"bool"> {
    return style
      .div(2 * bit)
      .fract()
      .greaterThanEqual(0.5);
  }

  #greatest(values: Vec3): Float {
    return values.x.max(values.y).max(values.z);
  }

  #hashOf(point: Vec2, period: Float): Vec4 {
    const { uint } = this.#tsl;
    const cell = point.mod(period).add(1).toVar();
    const [across, down] = [uint(cell.x).mul(uint(1597334677)), uint(cell.y).mul(uint(3812015801))];
    const mixed = across.bitXor(down).toVar();
    const shifted = mixed.bitXor(mixed.shiftRight(uint(15)));
    const bits = shifted.mul(uint(2246822519)).toVar();
    return this.#bytesOf(bits.bitXor(bits.shiftRight(uint(13))).toVar()).div(255);
  }

  #repeats(rate: Vec2): Vec3 {
    const { float, uint, vec2, vec3 } = this.#tsl;
    const [start, position] = [this.#start, this.#position];
    const steps = rate.mul(this.grid.zw).mul(tuning.STEPS_A_REPEAT).add(0.5).floor().toVar();
    const whole = (own: Float, low: Float, high: Float): Float =>
      float(uint(own.mod(2 ** 32)).mul(uint(low).add(uint(high).shiftLeft(uint(16)))));
    const samples = position.xz.sub(this.#place.xy).div(this.grid.zw);
    const flatly = vec2(whole(steps.x, start.x, start.z), whole(steps.y, start.y, start.w))
      .add(steps.mul(samples))
      .div(tuning.STEPS_A_REPEAT)
      .toVar();
    return vec3(flatly.x, position.y.mul(rate.x), flatly.y).toVar();
  }

  #noise(metres: number, pixel: Float): Vec4 {
    const { mix, smoothstep, vec2 } = this.#tsl;
    const place = this.#repeats(vec2(1 / metres));
    const at = place.xz.add(vec2(0.7, -0.6).mul(place.y)).toVar();
    const [cell, part] = [at.floor().toVar(), smoothstep(vec2(0), vec2(1), at.fract()).toVar()];
    const along = (z: number): Vec4 =>
      mix(this.#hash(cell.add(vec2(0, z)), 256), this.#hash(cell.add(vec2(1, z)), 256), part.x);
    const fade = smoothstep(0.15, 0.5, pixel.div(metres)).oneMinus();
    return mix(along(0), along(1), part.y).mul(2).sub(1).mul(fade).toVar();
  }

  #pixel(normal: Vec3): Pixel {
    const { float, mix, smoothstep, vec3, vec4 } = this.#tsl;
    const [dx, dy] = [this.#position.dFdx().toVar(), this.#position.dFdy().toVar()];
    const face = dx.cross(dy).add(normal.mul(tuning.TINY)).toVar();
    const [squares, area] = [dx.dot(dx).add(dy.dot(dy)).toVar(), face.dot(face).toVar()];
    const root = squares.mul(squares).sub(area.mul(4)).max(0).sqrt();
    const metres = area.mul(2).div(squares.add(root).add(tuning.TINY)).sqrt().toVar();
    const allowed = smoothstep(vec3(0.15), vec3(0.5), face.normalize().abs());
    const planes = normal.mul(normal).add(0.02).mul(allowed).toVar();
    planes.assign(planes.div(this.#greatest(planes)).sub(tuning.LEAST_PLANE).max(0));
    planes.assign(planes.mul(planes));
    const far = smoothstep(tuning.NEAR_TEXELS, tuning.FAR_TEXELS, metres.div(this.grid.z));
    const [borders, shades] = [vec4(0).toVar(), vec4(0).toVar()];
    for (const { metres: size, border, shade } of tuning.NOISE) {
      const noise = this.#noise(size, metres);
      borders.addAssign(noise.mul(border));
      shades.addAssign(noise.yzwx.mul(shade));
    }
    const sharpness = mix(float(tuning.NEAR_SHARPNESS), float(tuning.FAR_SHARPNESS), far).toVar();
    const steepness = normal.xz.dot(normal.xz).toVar();
    return { dx, dy, metres, steepness, planes, sharpness, borders, shades };
  }

  /** The body is given a variable that counts from 0. */
  #loop(name: string, count: number, body: (index: Float) => void): void {
    const { float, Loop } = this.#tsl;
    // Nested loops need different names, which three.js's types do not allow for.
    (Loop as (range: object, body: (indices: Record<string, Node<"int">>) => void) => void)(
      { start: 0, end: count, name },
      (indices) => {
        body(float(indices[name] as Node<"int">).toVar());
      },
    );
  }

  /** 1 in the place of that index, and 0 in the others. */
  #unit(index: Float): Vec3 {
    return this.#tsl.vec3(0, 1, 2).sub(index).abs().oneMinus().max(0).toVar();
  }

  #octave(rate: Vec2, row: Vec4, planes: Vec3, { dx, dy }: Pixel): [color: Vec4, tilt: Vec4] {
    const { float, If, int, mix, step, vec2, vec3, vec4 } = this.#tsl;
    const place = this.#repeats(rate);
    const [total, color, tilt] = [float(0).toVar(), vec4(0).toVar(), vec4(0).toVar()];
    const shuffles = float(this.#has(row.w, tuning.SHUFFLED)).toVar();
    this.#loop("axis", 3, (axis) => {
      const along = this.#unit(axis);
      const plane = planes.dot(along).toVar();
      If(plane.greaterThan(0), () => {
        const right = vec3(along.x.oneMinus(), 0, along.x).toVar();
        const down = vec3(0, along.y.sub(1), along.y).toVar();
        const onto = (vector: Vec3): Vec2 => vec2(vector.dot(right), vector.dot(down)).toVar();
        const [uv, uvDx, uvDy] = [onto(place), onto(dx.mul(rate.xxy)), onto(dy.mul(rate.xxy))];
        const skewed = vec2(uv.x.sub(uv.y.mul(0.5)), uv.y).toVar();
        const [cell, part] = [skewed.floor().toVar(), skewed.fract().toVar()];
        const beyond = part.x.add(part.y).sub(1).toVar();
        const isBeyond = step(0, beyond).toVar();
        const corners = vec3(beyond.abs(), mix(part, part.yx.oneMinus(), isBeyond)).toVar();
        corners.assign(corners.div(this.#greatest(corners)).sub(tuning.LEAST_CORNER).max(0));
        corners.assign(mix(vec3(1, 0, 0), corners.mul(corners).div(corners.dot(corners)), shuffles));
        this.#loop("corner", 3, (index) => {
          const which = this.#unit(index);
          const own = corners.dot(which).toVar();
          If(own.greaterThan(0), () => {
            const corner = cell.add(which.yz).add(which.x.mul(isBeyond));
            const at = uv.add(this.#hash(corner, 128).xy.mul(shuffles)).toVar();
            const read = (array: TextureNode): Vec4 => array.sample(at).depth(int(row.z)).grad(uvDx, uvDy);
            const [texel, relief] = [read(this.textures.groundColors).toVar(), vec4(0.5, 0.5, 1, 1).toVar()];
            If(this.#has(row.w, tuning.HAS_RELIEF), () => {
              relief.assign(read(this.textures.groundReliefs));
            });
            const bump = relief.xyz.mul(2).sub(1).toVar();
            const weight = plane.mul(own).mul(texel.w.mul(tuning.HEIGHT_BIAS).exp2()).toVar();
            color.addAssign(texel.mul(weight));
            tilt.addAssign(
              vec4(right.mul(bump.x).sub(down.mul(bump.y)).div(bump.z.max(0.3)), relief.w).mul(weight),
            );
            total.addAssign(weight);
          });
        });
      });
    });
    return [color.div(total), tilt.div(total)];
  }

  /** Adds a layer's textures to its mean colour and tilt, and its heights to its weight. */
  #texture(layer: Float, turn: Float, pixel: Pixel, color: Vec4, tilt: Vec4, weight: Float): void {
    const { Continue, float, If, ivec2, mix, smoothstep, step, vec2, vec3, vec4 } = this.#tsl;
    const row = this.textures.groundLayers.load(ivec2(vec2(layer, 1))).toVar();
    const isSolid = this.#has(row.w, tuning.SOLID).toVar();
    const shuffles = float(this.#has(row.w, tuning.SHUFFLED)).toVar();
    const shading = color.y.sqrt().oneMinus().mul(2).mul(shuffles).toVar();
    If(isSolid.and(weight.lessThanEqual(tuning.LEAST_SHARE)).and(turn.greaterThan(0)), () => {
      Continue();
    });
    If(this.#has(row.w, tuning.TEXTURED), () => {
      const blue = smoothstep(tuning.SOIL_BLUE, tuning.ROCK_BLUE, color.z.div(color.y.add(1e-6)));
      const rock = pixel.steepness.mul(blue).toVar();
      const later = mix(float(tuning.SOIL_OCTAVES), float(tuning.ROCK_OCTAVES), rock).toVar();
      const reach = pixel.metres.mul(mix(float(tuning.SOIL_PIXELS), float(tuning.ROCK_PIXELS), rock));
      const scale = reach.mul(row.x).max(1).log2().div(tuning.OCTAVE_BITS).mul(shuffles).toVar();
      const fades = vec2(
        smoothstep(0.6, 1, scale.fract()).oneMinus(),
        smoothstep(0, 0.6, scale.fract()),
      ).toVar();
      const [meanColor, meanTilt] = [vec4(color).add(0).toVar(), vec4(tilt).add(0).toVar()];
      const planes = mix(vec3(0, 1, 0), pixel.planes, float(isSolid)).toVar();
      this.#loop("octave", 2, (index) => {
        const octave = scale.floor().add(index).toVar();
        const fade = mix(fades.x, fades.y, index)
          .mul(mix(float(1), later, step(0.5, octave)))
          .toVar();
        If(fade.greaterThan(0), () => {
          const rate = row.xy.mul(octave.mul(-tuning.OCTAVE_BITS).exp2()).toVar();
          const [ownColor, ownTilt] = this.#octave(rate, row, planes, pixel);
          color.addAssign(ownColor.sub(meanColor).mul(fade));
          tilt.addAssign(ownTilt.sub(meanTilt).mul(fade));
        });
      });
    });
    If(isSolid, () => {
      const blend = this.#hash(vec2(layer, 0), 256).sub(0.5).normalize().toVar();
      const height = color.w.sub(0.5).add(blend.dot(pixel.borders));
      const base = weight.sub(tuning.LEAST_SHARE).max(1e-3).mul(2);
      weight.assign(base.pow(pixel.sharpness).mul(0.5).mul(height.mul(tuning.HEIGHT_BIAS).exp2()));
      const shade = vec3(0.9, 0.3, -0.2).mul(pixel.shades.x).add(blend.dot(pixel.shades));
      color.mulAssign(vec4(shade.mul(shading).add(1), 1));
    });
  }

  /** Gives the layers' colour, and their tilt with their roughness. */
  #blend(corners: { layers: Vec4; weights: Vec4 }[], pixel: Pixel | undefined): [color: Vec3, tilt: Vec4] {
    const { Break, float, If, ivec2, vec2, vec4 } = this.#tsl;
    const [colors, tilts] = [vec4(0).toVar(), vec4(0).toVar()];
    const whole = corners
      .reduce((sum: Float, { weights }) => sum.add(weights.dot(vec4(1))), float(0))
      .toVar();
    this.#loop("turn", 4, (turn) => {
      const keys = vec4(0).toVar();
      for (const { layers, weights } of corners)
        keys.assign(keys.max(weights.mul(64).floor().mul(256).add(layers)));
      const key = this.#greatest(keys.xyz).max(keys.w).toVar();
      If(key.lessThan(256).and(turn.greaterThan(0)), () => {
        Break();
      });
      const [layer, weight] = [key.mod(256).toVar(), float(0).toVar()];
      for (const { layers, weights } of corners) {
        const own = weights.mul(layers.sub(layer).abs().oneMinus().max(0)).toVar();
        weights.subAssign(own);
        weight.addAssign(own.dot(vec4(1)));
      }
      weight.assign(weight.div(whole).max(1e-6));
      const mean = this.textures.groundLayers.load(ivec2(vec2(layer, 0))).toVar();
      const [color, tilt] = [vec4(mean.xyz, 0.5).toVar(), vec4(0, 0, 0, mean.w).toVar()];
      if (pixel) this.#texture(layer, turn, pixel, color, tilt, weight);
      colors.addAssign(vec4(color.xyz.max(0), 1).mul(weight));
      tilts.addAssign(tilt.mul(weight));
    });
    return [colors.xyz.div(colors.w), tilts.div(colors.w).toVar()];
  }

  /** Assigns the pixel's colour, roughness and normal. */
  build(variant: GroundVariant, color: Vec3, roughness: Float, normal: Vec3): void {
    const { float, ivec2, mix, vec2, vec3 } = this.#tsl;
    const at = this.#position.xz.sub(this.#place.xy).div(this.#place.zw).toVar();
    const cell = at.floor().clamp(vec2(0), this.grid.xy.sub(2)).toVar();
    const part = at.sub(cell).clamp(0, 1).toVar();
    const [tint, lean, total] = [vec3(0).toVar(), vec2(0).toVar(), float(0).toVar()];
    const corners = [0, 1, 2, 3].map((i) => {
      const [east, south] = [i % 2, i >> 1];
      const texel = this.textures.groundMaps
        .load(ivec2(cell.add(vec2(east, south))))
        .toVar() as unknown as Node<"uvec4">;
      const share = (east ? part.x : part.x.oneMinus())
        .mul(south ? part.y : part.y.oneMinus())
        .mul(mix(float(1), float(0.001), this.#field(texel.w, 30, 1)))
        .toVar();
      const root = vec3(
        this.#field(texel.w, 0, 10),
        this.#field(texel.w, 10, 10),
        this.#field(texel.w, 20, 10),
      )
        .div(512)
        .toVar();
      const halves = vec2(this.#field(texel.z, 0, 16), this.#field(texel.z, 16, 16));
      lean.addAssign(
        halves
          .add(2 ** 15)
          .mod(2 ** 16)
          .sub(2 ** 15)
          .mul(share),
      );
      tint.addAssign(root.mul(root).mul(share));
      total.addAssign(share);
      return { layers: this.#bytesOf(texel.x).toVar(), weights: this.#bytesOf(texel.y).mul(share).toVar() };
    });
    lean.divAssign(total.mul(32767));
    color.assign(tint.div(total));
    normal.assign(vec3(lean.x, lean.dot(lean).oneMinus().max(0).sqrt(), lean.y));
    if (variant === "tint") return;
    const [paint, tilt] = this.#blend(corners, variant === "textures" ? this.#pixel(normal) : undefined);
    color.mulAssign(paint);
    roughness.assign(tilt.w.clamp(0, 1));
    normal.assign(
      normal
        .add(tilt.xyz)
        .sub(normal.mul(normal.dot(tilt.xyz)))
        .normalize(),
    );
  }
}

export function morphedPosition({ attribute, Fn, mix, positionLocal, uniform }: Tsl): Node {
  const morph = uniform(0).onObjectUpdate(
    ({ object }) => (object?.userData.morph as number | undefined) ?? 0,
  );
  return Fn(({ geometry }: NodeBuilder) =>
    geometry?.hasAttribute(TARGET_ATTRIBUTE)
      ? mix(positionLocal, attribute<"vec3">(TARGET_ATTRIBUTE, "vec3"), morph)
      : positionLocal,
  )();
}

/** The properties for the material, and the nodes whose values must follow the inputs' textures. */
export function groundNodes(
  tsl: Tsl,
  inputs: GroundInputs,
  variant: GroundVariant,
): { properties: object; textures: Record<TextureName, TextureNode> } {
  const { diffuseColor, float, If, property, transformNormalToView, vec3, vec4 } = tsl;
  const graph = new GroundGraph(tsl, inputs);
  const [roughness, normal] = [property("float", "groundRoughness"), property("vec3", "groundNormal")] as [
    Float,
    Vec3,
  ];
  const inherited = (material: MeshStandardNodeMaterial): MeshStandardNodeMaterial =>
    Object.getPrototypeOf(material) as MeshStandardNodeMaterial;
  const properties = {
    roughnessNode: tsl.materialRoughness.mul(roughness),
    // A `colorNode` would be worked out for shadows too.
    setupDiffuseColor(this: MeshStandardNodeMaterial, builder: NodeBuilder): void {
      const { vertexColors } = this;
      this.vertexColors = false;
      inherited(this).setupDiffuseColor.call(this, builder);
      this.vertexColors = vertexColors;
      const color = (vertexColors ? tsl.vertexColor().rgb.add(0) : vec3(1)).toVar();
      roughness.assign(float(1));
      normal.assign(tsl.normalLocal);
      If(graph.grid.x.greaterThan(0), () => {
        graph.build(variant, color, roughness, normal);
      });
      diffuseColor.mulAssign(vec4(color, 1));
    },
    setupNormal(this: MeshStandardNodeMaterial): Node {
      if (this.flatShading || this.normalMap || this.bumpMap || this.normalNode)
        return inherited(this).setupNormal.call(this);
      return transformNormalToView(normal).normalize().mul(tsl.faceDirection);
    },
  };
  return { properties, textures: graph.textures };
}
