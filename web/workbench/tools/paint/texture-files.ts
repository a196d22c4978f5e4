/** Makes a layer's textures of the files of a material, as texture libraries name them. */
import { decodeImage, packGroundTexture, type SurfaceLayer } from "terrane";
import { Color } from "three";
import { wording } from "../../files/wording.js";

type Textures = NonNullable<SurfaceLayer["textures"]>;
type Kind = keyof Textures;

export const TEXTURE_FILES = ".png,.jpg,.jpeg,.webp";

const WORDS: Record<Kind | "unused", RegExp> = {
  color: /^(colou?r|col|basecolou?r|albedo|diff|diffuse)$/,
  normal: /^(normal|normals|nor|nrm|norm)(gl|dx)?$/,
  roughness: /^(roughness|rough|rgh)$/,
  height: /^(height|disp|displacement|bump)$/,
  unused: /^(ao|(ambient)?occlusion|arm|orm|metal(lic|ness)?|spec(ular)?|gloss(iness)?|opacity|preview)$/,
};

const wordsOf = ({ name }: File): string[] =>
  name
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split(/[^a-z]+/);
const isDirectX = (file: File): boolean =>
  wordsOf(file).some((word) => /^(normal|nor)?(dx|directx)$/.test(word));

/** The last word that says anything counts, as in "rough_stone_diff_2k.jpg". */
function kindOf(file: File): keyof typeof WORDS | undefined {
  const kinds = Object.keys(WORDS) as (keyof typeof WORDS)[];
  return wordsOf(file)
    .flatMap((word) => kinds.filter((kind) => WORDS[kind].test(word)))
    .at(-1);
}

/** A file whose name says nothing is the colour, unless another says that it is. */
function sort(files: readonly File[]): Map<Kind, File> {
  const sorted = new Map<Kind, File>();
  const named = (kind: Kind | undefined): File[] => files.filter((file) => kindOf(file) === kind);
  for (const kind of ["color", "normal", "roughness", "height"] as const) {
    const all = kind === "color" && named(kind).length === 0 ? named(undefined) : named(kind);
    const [file, other] = all.filter((each) => kind !== "normal" || !isDirectX(each));
    if (all[0] && !file)
      throw new Error(
        `${all[0].name} is a normal map for DirectX, whose green points down. Give the one for OpenGL.`,
      );
    if (file && other)
      throw new Error(
        `${file.name} and ${other.name} would both be the ${kind} texture. End each name with "color", "normal", "roughness" or "height".`,
      );
    if (file) sorted.set(kind, file);
  }
  if (sorted.size === 0)
    throw new Error("None of the files is a colour, normal, roughness or height texture, by its name.");
  return sorted;
}

export interface OwnMaterial {
  name: string;
  textures: Textures;
  /** The mean of its colour texture, for maps and exports. */
  color?: string;
  /** The names of the files that it has no use for. */
  leftOut: string[];
}

export async function readTextures(files: readonly File[]): Promise<OwnMaterial> {
  const sorted = sort(files);
  const used = [...sorted.values()];
  const leftOut = files.filter((file) => !used.includes(file)).map(({ name }) => name);
  const words = wordsOf(used[0] as File);
  const end = words.findLastIndex((word) => Object.values(WORDS).some((pattern) => pattern.test(word)));
  const name =
    words
      .slice(0, end < 0 ? undefined : end)
      .filter((word) => word.length > 1)
      .join(" ") || "own";
  const material: OwnMaterial = { name, textures: {}, leftOut };
  for (const [kind, file] of sorted) {
    const bytes = (material.textures[kind] = new Uint8Array(await file.arrayBuffer()));
    const image = await decodeImage(bytes).catch((cause: unknown) => {
      throw new Error(`${file.name}: ${wording(cause)}`, { cause });
    });
    if (kind !== "color") continue;
    const { meanColor } = packGroundTexture({ name }, { color: image }, { resolution: 1 });
    material.color = `#${new Color(...meanColor).getHexString()}`;
  }
  return material;
}
