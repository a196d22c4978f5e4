/** Plants for WebGPURenderer: the steps of glsl.ts as nodes. All materials of a kind share them, and so one shader. */
import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  SRGBColorSpace,
  Vector4,
  type Texture,
} from "three";
import type { LightingModel, Node, NodeBuilder, NodeMaterial, TextureNode } from "three/webgpu";
import type { Tsl } from "../preparation.js";
import { attributesTexture, placesTexture, ROW } from "./batch.js";
import type { PlantKind } from "./glsl.js";
import type { PlantMesh } from "./mesh.js";

type Float = Node<"float">;
type Vec2 = Node<"vec2">;
type Vec3 = Node<"vec3">;
type Vec4 = Node<"vec4">;

interface Instance {
  place: Vec4;
  rotation: Vec4;
  scale: Float;
  /** Its scale after thinning; 0 if it is not drawn. */
  size: Float;
  widening: Float;
  /** Sets the fade of a point of the prototype. */
  fadeAt: (local: Vec3) => unknown;
}

const TURN = 2 * Math.PI;

interface Uniforms
  extends
    Record<"places" | "attributes" | "pages" | "colors" | "normals", TextureNode>,
    Record<"eye" | "camera" | "thinning" | "wind" | "range" | "part" | "layer" | "shape", Vec4> {
  count: Float;
  pageSize: Float;
}

interface Varyings extends Record<"tint" | "weights" | "xAxis" | "yAxis", Vec3> {
  fade: Vec4;
  views: [Vec4, Vec4, Vec4];
}

/** The uniforms of the mesh that is being drawn. */
function uniformsOf({ uniform, texture }: Tsl): Uniforms {
  const vector = (read: (mesh: PlantMesh) => { value: Vector4 }): Vec4 =>
    uniform(new Vector4()).onObjectUpdate(({ object }) => read(object as PlantMesh).value);
  const atlas = (colorSpace?: string): Texture =>
    Object.assign(new DataTexture(new Uint8Array(4), 1, 1), {
      ...{ magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter, needsUpdate: true },
      ...(colorSpace && { colorSpace }),
    });
  const places = texture(placesTexture(new Float32Array(4 * ROW)));
  const pages = texture(placesTexture(new Float32Array(4 * ROW)));
  const attributes = texture(attributesTexture(new Uint8Array(8 * ROW)));
  const [colors, normals] = [texture(atlas(SRGBColorSpace)), texture(atlas())];
  // A texture's node has no callback of its own in every release.
  const count = uniform(0).onObjectUpdate(({ object }) => {
    const { batch, part } = object as PlantMesh;
    places.value = batch.uniforms.plantPlaces.value;
    attributes.value = batch.uniforms.plantAttributes.value;
    pages.value = batch.uniforms.plantPages.value;
    colors.value = part.plantColors.value ?? colors.value;
    normals.value = part.plantNormals.value ?? normals.value;
    return batch.count;
  });
  return {
    ...{ places, attributes, pages, colors, normals, count },
    pageSize: uniform(1).onObjectUpdate(
      ({ object }) => (object as PlantMesh).batch.uniforms.plantPageSize.value,
    ),
    eye: vector(({ batch }) => batch.uniforms.plantEye),
    camera: vector(({ batch }) => batch.uniforms.plantCamera),
    thinning: vector(({ batch }) => batch.uniforms.plantThinning),
    wind: vector(({ batch }) => batch.uniforms.plantWind),
    range: vector(({ batch }) => batch.uniforms.plantRange),
    part: vector(({ part }) => part.plantPart),
    layer: vector(({ part }) => part.plantLayer),
    shape: vector(({ part }) => part.plantShape),
  };
}

function varyingsOf({ varyingProperty }: Tsl): Varyings {
  return {
    tint: varyingProperty("vec3", "vPlantTint"),
    fade: varyingProperty("vec4", "vPlantFade"),
    views: [0, 1, 2].map((i) => varyingProperty("vec4", `vPlantView${i}`)) as Vec4[] as [Vec4, Vec4, Vec4],
    weights: varyingProperty("vec3", "vPlantWeights"),
    xAxis: varyingProperty("vec3", "vPlantX"),
    yAxis: varyingProperty("vec3", "vPlantY"),
  };
}

/** Undoes the turn that three.js gives the normals of a back face. */
export function frontNormalNode({ materialNormal, faceDirection }: Tsl): Vec3 {
  return materialNormal.mul(faceDirection);
}

class Shading {
  readonly #tsl: Tsl;
  readonly #uniforms: Uniforms;
  readonly #varyings: Varyings;

  constructor(tsl: Tsl) {
    this.#tsl = tsl;
    this.#uniforms = uniformsOf(tsl);
    this.#varyings = varyingsOf(tsl);
  }

  #turn(q: Vec4, v: Vec3): Vec3 {
    return v.add(q.xyz.cross(q.xyz.cross(v).add(v.mul(q.w))).mul(2));
  }

  #rotation(yaw: Float, tilt: Vec2): Vec4 {
    const { vec3, vec4 } = this.#tsl;
    const lean = tilt.dot(tilt);
    const w = lean.oneMinus().max(0).sqrt().add(lean.max(1).sqrt());
    const q = vec3(tilt.y, tilt.x.negate(), w).normalize().toVar();
    const [s, c] = [yaw.div(2).sin(), yaw.div(2).cos()];
    return vec4(q.x.mul(c).sub(q.y.mul(s)), q.z.mul(s), q.x.mul(s).add(q.y.mul(c)), q.z.mul(c)).toVar();
  }

  #bend(point: Vec3, local: Vec3, place: Vec4, scale: Float): Vec3 {
    const { vec2, vec3 } = this.#tsl;
    const { wind, layer, part } = this.#uniforms;
    const [time, seed, up] = [wind.z, place.w.mul(977).fract().mul(TURN), local.y.div(layer.x).saturate()];
    const wave = place.xz.mul(TURN / 256);
    const slow = time
      .mul(0.9)
      .sub(wave.dot(vec2(5, 2)))
      .sin();
    const quick = time
      .mul(1.7)
      .sub(wave.dot(vec2(13, -9)))
      .add(seed.mul(0.3))
      .sin();
    const gust = slow.mul(0.3).add(quick.mul(0.2)).add(0.5);
    const across = vec2(wind.y.negate(), wind.x).mul(time.mul(2.3).add(seed).sin().mul(0.15));
    const sway = wind.xy.mul(gust).add(across).mul(layer.y.mul(scale).mul(up).mul(up));
    const bent = point.add(vec3(sway.x, 0, sway.y));
    const flutter = part.z.mul(wind.xy.length()).mul(layer.x.mul(0.04).min(0.06)).mul(up.mul(4).min(1));
    const beat = time
      .mul(7)
      .add(local.dot(vec3(3.1, 4.3, 3.7)))
      .add(seed)
      .sin();
    const kept = bent.mul(point.length().div(bent.length().add(1e-9)));
    return kept.add(vec3(0.6, 0.7, 0.4).mul(flutter.mul(scale).mul(beat)));
  }

  #billboard(toCamera: Vec3, widening: Float): Vec3 {
    const { atan, float, mix, positionGeometry, vec2, vec3, vec4 } = this.#tsl;
    const [{ shape }, { views, weights }] = [this.#uniforms, this.#varyings];
    const rise = toCamera.y.saturate().toVar();
    const level = rise.mul(rise).oneMinus().sqrt();
    const azimuth = atan(toCamera.x, toCamera.z.add(1e-7)).toVar();
    const size = vec2(shape.x, shape.z.mul(level).add(shape.x.mul(rise)).min(shape.w)).mul(1.0625);
    const at = vec2(
      azimuth.mul(8 / TURN),
      rise
        .asin()
        .mul(6 / Math.PI)
        .min(2.999),
    ).toVar();
    const [first, part, corner] = [at.floor(), at.fract(), positionGeometry.xy.mul(size)];
    const viewAt = (view: Vec2): Vec4 => {
      const roll = view.x
        .sub(at.x)
        .mul(TURN / 8)
        .mul(rise);
      const [s, c] = [roll.sin(), roll.cos()];
      const rolled = vec2(corner.x.mul(c).add(corner.y.mul(s)), corner.x.mul(s).sub(corner.y.mul(c)));
      return vec4(rolled.div(size), view.x.add(8).mod(8), view.y);
    };
    const isAlong = float(part.x.greaterThan(part.y));
    views[0].assign(viewAt(first));
    views[1].assign(viewAt(first.add(1)));
    views[2].assign(viewAt(first.add(vec2(isAlong, isAlong.oneMinus()))));
    weights.assign(vec3(part.x.max(part.y).oneMinus(), part.x.min(part.y), part.x.sub(part.y).abs()));
    const [s, c] = [azimuth.sin(), azimuth.cos()];
    const up = vec3(rise.mul(s).negate(), level, rise.mul(c).negate());
    const upwards = vec3(0, shape.y, 0)
      .add(up.mul(corner.y))
      .mul(mix(1, widening, rise));
    return vec3(c, 0, s.negate()).mul(corner.x.mul(widening)).add(upwards).toVar();
  }

  /** Where the vertex's instance is in the textures, what its place is relative to, and 1 unless it is a spare one. */
  #find(isPaged: boolean): { index: Node<"int">; origin: Vec2; exists: Float } {
    const { float, instanceIndex, int, ivec2, vertexIndex } = this.#tsl;
    const { pages, pageSize, count, range, part } = this.#uniforms;
    const copy = vertexIndex.toInt().div(int(part.x));
    const index = instanceIndex.toInt().mul(int(part.y)).add(copy).toVar();
    const isCounted = float(float(index).lessThan(count)).toVar();
    if (!isPaged) return { index, origin: range.zw, exists: isCounted };
    const [number, line] = [index.div(int(pageSize)).toVar(), float(index.mod(int(pageSize))).toVar()];
    const page = pages.load(ivec2(number.mod(int(ROW)), number.div(int(ROW)))).toVar();
    const exists = isCounted.mul(float(line.lessThan(page.y))).toVar();
    return { index: page.x.add(line).mul(exists).toInt().toVar(), origin: range.zw.add(page.zw), exists };
  }

  /** Reads the vertex's instance, and sets its tint. */
  #instance(isPaged: boolean): Instance {
    const { float, int, ivec2, mix, vec3, vec4 } = this.#tsl;
    const { places, attributes, eye, thinning, range, layer } = this.#uniforms;
    const { tint, fade } = this.#varyings;
    const { index, origin, exists } = this.#find(isPaged);
    const [column, row] = [index.mod(int(ROW)), index.div(int(ROW))];
    const place = places
      .load(ivec2(column, row))
      .add(vec4(origin.x, 0, origin.y, 0))
      .toVar();
    const bytes = (half: number): Vec4 =>
      attributes
        .load(ivec2(column.mul(2).add(half), row))
        .mul(255)
        .toVar();
    const [first, second] = [bytes(0), bytes(1)];
    const scale = first.x.div(32);
    const away = mix(place.xyz.distance(eye.xyz), eye.w, eye.w.sign()).toVar();
    tint.assign(vec3(first.zw, second.x).div(127.5));

    const left = away
      .div(thinning.w)
      .oneMinus()
      .div(mix(0.15, 0.3, layer.z))
      .saturate();
    const fadeIn = (end: Float): Float =>
      away.div(scale.max(1e-3)).sub(end).div(end.mul(0.15).add(1e-6)).add(1).saturate();
    const [leaving, ending] = [fadeIn(range.y), left.max(layer.z)];
    const kept = fadeIn(range.x).min(leaving.oneMinus()).mul(2).min(ending).toVar();
    const edge = ending.lessThan(1).select(thinning.w, leaving.greaterThan(0).select(range.y, range.x));
    const beyond = away.div(thinning.x).clamp(1, 8);
    const thinned = float(1.25).sub(place.w.mul(beyond).mul(beyond)).div(0.25).saturate();
    const isDrawn = float(kept.greaterThan(0)).mul(exists);
    return {
      ...{ place, scale },
      fadeAt: (local) => fade.assign(vec4(local.div(edge.mul(0.003).add(1e-6)), kept)),
      rotation: this.#rotation(first.y.mul(TURN / 256), second.yz.sub(128).div(127)),
      size: scale
        .mul(thinned)
        .mul(mix(1, left, layer.z))
        .mul(isDrawn)
        .toVar(),
      widening: away.div(thinning.y).max(second.w.div(32).exp2()).min(8).pow(thinning.z).toVar(),
    };
  }

  #meshPoint(): Vec3 {
    const { normalGeometry, normalLocal, positionGeometry, vec3 } = this.#tsl;
    const { place, rotation, size, widening, fadeAt } = this.#instance(false);
    normalLocal.assign(this.#turn(rotation, normalGeometry));
    const local = positionGeometry.mul(vec3(widening, 1, widening));
    const turned = this.#turn(rotation, local).mul(size);
    fadeAt(local);
    return place.xyz.add(this.#bend(turned.toVar(), positionGeometry, place, size));
  }

  #impostorPoint(): Vec3 {
    const { normalLocal, transformNormalToView, vec3, vec4 } = this.#tsl;
    const [{ camera, shape, wind }, { xAxis, yAxis }] = [this.#uniforms, this.#varyings];
    const { place, rotation, scale, size, widening, fadeAt } = this.#instance(true);
    const toCameraFrom = (point: Vec3): Vec3 => camera.xyz.sub(point.mul(camera.w)).normalize().toVar();
    const toCamera = toCameraFrom(place.xyz.add(this.#turn(rotation, vec3(0, shape.y.mul(scale), 0))));
    const local = this.#billboard(this.#turn(vec4(rotation.xyz.negate(), rotation.w), toCamera), widening);
    const point = place.xyz.add(
      this.#bend(this.#turn(rotation, local).mul(size).toVar(), local, place, size),
    );
    fadeAt(local);
    normalLocal.assign(toCamera);
    xAxis.assign(transformNormalToView(this.#turn(rotation, vec3(1, 0, 0))));
    yAxis.assign(transformNormalToView(this.#turn(rotation, vec3(0, 1, 0))));
    return point.add(toCameraFrom(point).mul(wind.w.mul(shape.x).mul(widening).mul(size)));
  }

  #views(atlas: TextureNode): Vec4 {
    const { views, weights } = this.#varyings;
    const viewOf = (view: Vec4): Vec4 =>
      atlas.sample(view.zw.add(0.5).add(view.xy.clamp(-0.99, 0.99).mul(0.5)).div(this.#tsl.vec2(8, 4)));
    return viewOf(views[0])
      .mul(weights.x)
      .add(viewOf(views[1]).mul(weights.y))
      .add(viewOf(views[2]).mul(weights.z));
  }

  #impostorNormal(): Vec3 {
    const [x, y] = [this.#varyings.xAxis.normalize(), this.#varyings.yAxis.normalize()];
    const baked = this.#views(this.#uniforms.normals).xyz.sub(0.499);
    return x.mul(baked.x).add(y.mul(baked.y)).add(x.cross(y).mul(baked.z)).normalize();
  }

  /** Changes the standard material's own model. */
  #light(model: LightingModel): LightingModel {
    const { diffuseColor, mix, normalView, positionViewDirection } = this.#tsl;
    const indirect = model.indirect.bind(model);
    model.direct = ({ lightDirection, lightColor, reflectedLight }) => {
      const facing = normalView.dot(lightDirection as Vec3);
      const against = positionViewDirection
        .dot(lightDirection as Vec3)
        .negate()
        .max(0);
      const leaf = facing.mul(0.7).add(0.3).max(0).add(0.1).add(against.mul(against).mul(against).mul(0.35));
      const lit = mix(facing.max(0), leaf, this.#uniforms.part.w).div(Math.PI);
      (reflectedLight.directDiffuse as Vec3).addAssign((lightColor as Vec3).mul(lit).mul(diffuseColor.rgb));
    };
    model.indirect = (builder) => {
      indirect(builder);
      (
        builder.context as { reflectedLight: { indirectSpecular: Vec3 } }
      ).reflectedLight.indirectSpecular.mulAssign(0);
    };
    return model;
  }

  propertiesOf(kind: PlantKind): object {
    const { diffuseColor, Fn, vec3, vec4 } = this.#tsl;
    const { fade, tint } = this.#varyings;
    const grain = fade.xyz
      .add(0.37)
      .floor()
      .mul(vec3(0.1031, 0.1373, 0.1709))
      .fract();
    const noise = grain.dot(grain.yzx.add(3.3)).mul(97).fract().mul(0.999);
    const inherited = (material: NodeMaterial): NodeMaterial =>
      Object.getPrototypeOf(material) as NodeMaterial;
    const light = this.#light.bind(this);
    const common = {
      maskNode: noise.lessThan(fade.w),
      // A `colorNode` would be built for shadows too, whose material has no colour.
      setupDiffuseColor(this: NodeMaterial, builder: NodeBuilder): void {
        inherited(this).setupDiffuseColor.call(this, builder);
        diffuseColor.mulAssign(vec4(tint, 1));
      },
    };
    if (kind === "solid") return { ...common, positionNode: Fn(() => this.#meshPoint())() };
    const lit = {
      ...common,
      setupLightingModel(this: NodeMaterial): LightingModel {
        return light(inherited(this).setupLightingModel.call(this));
      },
    };
    if (kind === "foliage") {
      const normalNode = frontNormalNode(this.#tsl);
      return { ...lit, positionNode: Fn(() => this.#meshPoint())(), normalNode };
    }
    return {
      ...lit,
      positionNode: Fn(() => this.#impostorPoint())(),
      colorNode: this.#views(this.#uniforms.colors),
      normalNode: this.#impostorNormal(),
    };
  }
}

const made = new Map<PlantKind, object>();

/** What `useNodes` takes for a material of a kind. */
export function plantNodes(tsl: Tsl, kind: PlantKind): object {
  const properties = made.get(kind) ?? new Shading(tsl).propertiesOf(kind);
  made.set(kind, properties);
  return properties;
}
