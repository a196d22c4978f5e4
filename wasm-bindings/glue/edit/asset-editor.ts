/** The editor of an asset. */
import type { RegridOptions } from "../asset/regrid.js";
import { isEmptyRect } from "../field.js";
import { refuse } from "../runtime/checks.js";
import { AssetDraft } from "./asset-draft.js";
import { AssetGround } from "./asset-ground.js";
import { BaseEditor } from "./editor.js";
import { checkedFields, checkTerrain, rangeFields, regridFields } from "./fields.js";
import { assetKinship } from "./kinship.js";
import { publish } from "./log.js";
import type { AssetFields, EditableTerrain, EditChange, Editor, EditorOptions } from "./types.js";

export class AssetEditor<Asset extends EditableTerrain>
  extends BaseEditor<AssetDraft>
  implements Editor<Asset>
{
  readonly asset: Asset;

  constructor(asset: Asset, options: EditorOptions) {
    const followers = {
      publish(change: EditChange): void {
        if (!isEmptyRect(change.rect)) publish(asset, change);
      },
    };
    super(options, followers, (terrainId) => {
      checkTerrain(asset);
      if (!Object.isExtensible(asset)) refuse(asset, "asset", "an object that is neither frozen nor sealed");
      return [new AssetDraft(new AssetGround(asset)), assetKinship(asset, terrainId)];
    });
    this.asset = asset;
  }

  set(fields: AssetFields): EditChange | null {
    return BaseEditor.replace(this, "set", (draft) => {
      const checked = checkedFields(this.asset, fields);
      draft.set(checked, checked.layers && fields.layers === undefined ? "holes" : undefined);
    });
  }

  setRange(range: { base?: number; height?: number }): EditChange | null {
    return BaseEditor.replace(this, "setRange", (draft) => {
      draft.set(rangeFields(this.asset, range), "range");
    });
  }

  regrid(options: RegridOptions): EditChange | null {
    return BaseEditor.replace(this, "regrid", (draft) => {
      draft.set(regridFields(this.asset, options), "grid");
    });
  }
}
