/** What an object waits for before it can be drawn in full: images, impostors, and three.js's nodes. */
import { TerraneError } from "terrane";
import type { Material, Object3DEventMap, WebGLRenderer } from "three";
import type { TSL, WebGPURenderer } from "three/webgpu";
import { refuse } from "../checks.js";

export type Tsl = typeof TSL;

/** Either of three.js's renderers. */
export type TerrainRenderer = WebGLRenderer | WebGPURenderer;

/** The events of a `TerrainObject` and of a `StreamObject`. */
export interface TerrainEventMap extends Object3DEventMap {
  /** Something that it was waiting for has come, such as a texture. A page that draws on demand should draw again. */
  change: object;
}

let tsl: Tsl | undefined;
let loading: Promise<void> | undefined;

async function loadNodes(): Promise<void> {
  try {
    tsl = (await import("./tsl.js")).TSL;
  } catch (cause) {
    throw new TerraneError("not_found", 'WebGPURenderer needs "three/webgpu", which could not be imported.', {
      cause,
      advice: "Add it to the page's import map.",
    });
  }
}

export class Preparation {
  /** The latest that drew the object, or that it was prepared for. */
  renderer: TerrainRenderer | undefined;
  /** Each starts work that would otherwise wait for a frame, and gives that to `add`. */
  readonly starters = new Set<() => void>();
  /** Sends the object's "change" event. */
  readonly changed: () => void;
  readonly #pending = new Set<Promise<unknown>>();
  /** Until the nodes have been handed out. */
  #nodeUsers: ((tsl: Tsl) => void)[] | undefined = [];
  #needsNodes = false;

  constructor(changed: () => void) {
    this.changed = changed;
  }

  /** Whether a WebGPURenderer has been seen, and materials still lack their nodes. */
  get awaitsNodes(): boolean {
    return this.#needsNodes && this.#nodeUsers !== undefined;
  }

  /** A rejection that no `prepare` hears of is left unhandled, so that it is reported as any other is. */
  add(work: PromiseLike<unknown>): void {
    const settled = Promise.resolve(work).finally(() => {
      this.#pending.delete(settled);
      this.changed();
    });
    this.#pending.add(settled);
  }

  see(renderer: TerrainRenderer): void {
    this.renderer = renderer;
    if (this.#needsNodes || "isWebGLRenderer" in renderer) return;
    this.#needsNodes = true;
    this.add(
      (loading ??= loadNodes()).then(() => {
        const users = this.#nodeUsers ?? [];
        this.#nodeUsers = undefined;
        for (const use of users) use(tsl as Tsl);
      }),
    );
  }

  /**
   * Calls `use` as soon as a WebGPURenderer has been seen and its nodes have come.
   * @param material If this is disposed of first, `use` is forgotten.
   */
  withNodes(use: (tsl: Tsl) => void, material?: Material): void {
    material?.addEventListener("dispose", () => {
      this.#nodeUsers = this.#nodeUsers?.filter((each) => each !== use);
    });
    if (this.#nodeUsers) this.#nodeUsers.push(use);
    else use(tsl as Tsl);
  }

  /**
   * Gives a built-in material nodes, or methods of a node material. WebGPURenderer copies them to the node material that it
   * makes of it, and WebGLRenderer ignores them, so one material serves both.
   */
  useNodes(material: Material, properties: object): void {
    // Before r188, nothing else tells such materials apart in the renderer's cache of shaders.
    Object.assign(material, properties, { nodesKey: `${material.uuid} ${material.version}` });
    material.needsUpdate = true;
  }

  async prepare(renderer: TerrainRenderer): Promise<void> {
    if (typeof (renderer as Partial<TerrainRenderer> | undefined)?.render !== "function")
      refuse(renderer, "renderer", "a WebGLRenderer or a WebGPURenderer");
    this.see(renderer);
    // One piece of work may lead to another.
    do {
      await Promise.all(this.#pending);
      for (const start of this.starters) start();
    } while (this.#pending.size > 0);
    if (this.#needsNodes) await loading;
  }
}
