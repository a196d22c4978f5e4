/**
 * Keeps one map up with a terrain's changes. MapLibre reloads single tiles only if they are in view and loaded, and
 * keeps its other copies. So while changes come, the tiles that they touch are reloaded as fast as the map takes them;
 * and once they stop, each source is reloaded whole, which drops those copies.
 */
import type { MapTile } from "terrane";
import { keyOf } from "./pixels.js";
import type { MapLibreMap } from "./types.js";

const TICK_MS = 30;
const QUIET_TICKS = 10;

export class Follower {
  readonly #map: MapLibreMap;
  readonly #prefix: string;
  readonly #stale = new Map<string, MapTile>();
  #quietTicks = 0;
  #timer: ReturnType<typeof setInterval> | undefined;

  /** @param prefix Of the URLs of the sources to reload. */
  constructor(map: MapLibreMap, prefix: string) {
    this.#map = map;
    this.#prefix = prefix;
  }

  changed(tiles: MapTile[]): void {
    for (const tile of tiles) this.#stale.set(keyOf(tile), tile);
    this.#quietTicks = 0;
    this.#timer ??= setInterval(() => {
      this.#tick();
    }, TICK_MS);
  }

  /** A map that was removed, or whose style is loading, has none. */
  #sources(): string[] {
    const sources = Object.entries<{ tiles?: string[] }>(this.#map.getStyle()?.sources ?? {});
    return sources.filter(([, { tiles }]) => tiles?.[0]?.startsWith(this.#prefix)).map(([id]) => id);
  }

  #tick(): void {
    const isQuiet = ++this.#quietTicks >= QUIET_TICKS;
    if (!isQuiet && this.#stale.size === 0) return;
    const sources = this.#sources();
    // Of two loads of one tile, the older could end last.
    if (!sources.every((id) => this.#map.isSourceLoaded(id))) return;
    const tiles = isQuiet ? undefined : [...this.#stale.values()];
    this.#stale.clear();
    if (isQuiet) this.stop();
    for (const id of sources) this.#map.refreshTiles(id, tiles);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
