/** Has a world save its changed tiles, and keeps the record that says where they are. */
import { TerraneError } from "terrane";
import type { HeldWorld } from "../../files/world/held-world.js";
import type { Origin } from "../opener.js";
import { WORLD_VERSION, type WorldRecord } from "./record.js";
import { Saver, type Claimed } from "./saver.js";
import { transact } from "./store.js";

export class WorldSaver extends Saver {
  readonly content: HeldWorld;
  readonly #letGo: () => void;

  constructor(held: HeldWorld, name: string, origin: Origin | undefined, claimed?: Claimed) {
    super(name, origin, claimed);
    this.content = held;
    this.#letGo = held.hold();
  }

  override release(): void {
    super.release();
    this.#letGo();
  }

  protected async write(): Promise<void> {
    const world = await this.content.save(this.takeEdits.bind(this)).catch((error: unknown) => {
      // The browser's own error tells whether the disk is full.
      throw error instanceof TerraneError && error.cause instanceof DOMException ? error.cause : error;
    });
    const bytes = world.edits.bytes + ("bytes" in world.base ? world.base.bytes : 0);
    await transact("readwrite", async (stores) => {
      await this.checkRecord(stores);
      stores.works.put({ ...this.head, version: WORLD_VERSION, bytes, world } satisfies WorldRecord);
    });
  }
}
