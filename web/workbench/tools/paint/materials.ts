/** Pictures of the ground's materials, and the dialog in which one is chosen. */
import type { Surface } from "terrane";
import {
  GROUND_MATERIALS,
  groundLayer,
  groundMaterial,
  groundMaterialOf,
  type GroundMaterialName,
} from "terrane/presets";
import { layerColor } from "../../scene/views/layer-color.js";
import { button, fileButton } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { element } from "../../ui/dom.js";
import { bitmapOf, picture, swatch } from "../../ui/gallery.js";
import { TEXTURE_FILES } from "./texture-files.js";

export type Layer = Surface["layers"][number];

/** Pixels along a side of a built-in material's picture. */
const RESOLUTION = 64;

const builtIn = new Map<string, Promise<ImageBitmap>>();
const own = new WeakMap<Uint8Array, Promise<ImageBitmap>>();

function imageOf(layer: Layer, side: number): Promise<ImageBitmap> {
  const [file, color] = [layer.textures?.color, layerColor(layer)];
  if (file) {
    const size = { resizeWidth: side, resizeHeight: side, resizeQuality: "medium" } as const;
    const image = own.get(file) ?? createImageBitmap(new Blob([file.slice()]), size);
    own.set(file, image);
    return image;
  }
  const name = groundMaterialOf(layer) as GroundMaterialName;
  const image =
    builtIn.get(name + color) ?? bitmapOf(groundMaterial(name, { resolution: RESOLUTION, color }).color);
  builtIn.set(name + color, image);
  return image;
}

/** It has the layer's colour until its texture is drawn. */
export function layerPicture(layer: Layer): HTMLElement {
  if (!(layer.textures ? layer.textures.color : groundMaterialOf(layer))) return swatch(layerColor(layer));
  const made = picture(async (context, side) => {
    context.drawImage(await imageOf(layer, side), 0, 0, side, side);
  });
  made.style.background = layerColor(layer);
  return made;
}

/** @param take Is given a built-in material as a layer, or the user's files. */
export function chooseMaterial(title: string, take: (choice: Layer | File[]) => void): void {
  const choose = (choice: Layer | File[]): void => {
    made.close();
    take(choice);
  };
  const materials = Object.entries(GROUND_MATERIALS).map(([name, { title }]) => {
    const layer = groundLayer(name as GroundMaterialName);
    const each = button(title, () => {
      choose(layer);
    });
    each.prepend(layerPicture(layer));
    return each;
  });
  const takeFiles = (...files: File[]): void => {
    choose(files);
  };
  const made = dialog(
    "materials",
    title,
    element("div", { className: "materials" }, ...materials),
    fileButton("Your own textures…", TEXTURE_FILES, takeFiles, { multiple: true }),
    element(
      "p",
      { className: "hint" },
      'Pick one image, or several whose names end in "color", "normal", "roughness" and "height". They are saved with the terrain.',
    ),
  );
  made.onclose = () => {
    made.remove();
  };
  made.showModal();
}
