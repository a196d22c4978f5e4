/** The editor of a world. */
import { knownOptions, object, refusal } from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import type { WorldLink } from "../world/link.js";
import { BaseEditor } from "./editor.js";
import { checkedFields } from "./fields.js";
import { grow } from "./growth.js";
import { worldKinship } from "./kinship.js";
import type {
  AddTilesOptions,
  EditableWorld,
  EditChange,
  EditorOptions,
  WorldEditor,
  WorldFields,
} from "./types.js";
import { WorldDraft } from "./world-draft.js";
import { WorldGround } from "./world-ground.js";

const SHARED = ["seaLevel", "biomeNames", "surface", "soil", "extraSections"] as const;

export class TileEditor<World extends EditableWorld>
  extends BaseEditor<WorldDraft>
  implements WorldEditor<World>
{
  readonly world: World;

  constructor(world: World, link: WorldLink, options: EditorOptions) {
    super(options, link, (terrainId) => {
      const ground = new WorldGround(link);
      const kinship = worldKinship(ground.leaves.id);
      if (terrainId !== undefined && terrainId !== kinship.id)
        throw refusal(
          "invalid_argument",
          "terrainId",
          `is another terrain's: this world's is ${kinship.id}.`,
        );
      return [new WorldDraft(ground), kinship];
    });
    this.world = world;
  }

  set(fields: WorldFields): EditChange | null {
    return BaseEditor.replace(this, "set", (draft) => {
      const { terrain } = draft.ground;
      const { surface, biomeNames } = knownOptions(object(fields, "fields"), SHARED);
      if (surface?.weights ?? surface?.weightLayers)
        throw refusal(
          "invalid_argument",
          "surface",
          "must have no weights on a world, whose tiles hold them. Use write().",
        );
      const checked = checkedFields(terrain, fields);
      if (biomeNames !== undefined && (checked.biomeNames?.length ?? 0) < (terrain.biomeNames?.length ?? 0))
        throw refusal(
          "invalid_argument",
          "biomeNames",
          "must not become fewer on a world, as any tile may use them.",
        );
      draft.set(checked);
    });
  }

  async addTiles(
    bounds: Parameters<WorldEditor["addTiles"]>[0],
    options: AddTilesOptions = {},
  ): Promise<EditChange | null> {
    const { level, ...watching } = knownOptions(options, ["level", "signal", "onProgress"]);
    return BaseEditor.sweep(this, "addTiles", watching, (draft) => grow(draft, bounds, level));
  }

  setRange(): never {
    throw new TerraneError(
      "invalid_argument",
      "A world's range is fixed when it is written, with room above and below its ground, so setRange is only for assets.",
    );
  }

  regrid(): never {
    throw new TerraneError(
      "invalid_argument",
      "A world's grid is fixed when it is written, so regrid is only for assets.",
      {
        advice: "Use addTiles to make it larger.",
      },
    );
  }
}
