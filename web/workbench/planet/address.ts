/** The page's address holds the world and the view, so that a reload or a link shows the same. */
import { watchAll } from "../ui/signal.js";
import { KINDS, SLIDER_NAMES, SLIDERS } from "./settings.js";
import type { PlanetView } from "./view.js";

/** Milliseconds of stillness before it is written. Browsers limit how often that may happen. */
const PAUSE = 250;

/** What cannot be read is ignored, and a number is held within its slider's range. */
function read({ world, orbit, look, looks }: PlanetView): void {
  const query = new URLSearchParams(location.search);
  const number = (name: string, otherwise: number): number => {
    const value = Number.parseFloat(query.get(name) ?? "");
    return Number.isFinite(value) ? value : otherwise;
  };
  world.name.value = query.get("name") ?? world.name.value;
  world.kind.value = KINDS.find(({ name }) => name === query.get("kind")) ?? world.kind.value;
  look.value = looks.find(({ name }) => name === query.get("look")) ?? look.value;
  for (const name of SLIDER_NAMES) {
    const [min, max, step] = SLIDERS[name].range;
    const value = Math.min(Math.max(number(name, world.numbers[name].value), min), max);
    world.numbers[name].value = step === 1 ? Math.round(value) : value;
  }
  orbit.tiltTo(number("tilt", orbit.tilt));
  const { lon, lat, edge } = orbit.place;
  orbit.goTo({
    lon: number("lon", lon),
    lat: number("lat", lat),
    edge: Math.max(number("edge", edge), look.value.leastEdge),
  });
}

function write({ world, orbit, look }: PlanetView): void {
  const kind = world.kind.value;
  const changed = SLIDER_NAMES.filter((name) => world.numbers[name].value !== kind.numbers[name]);
  const { lon, lat, edge } = orbit.place;
  const query = new URLSearchParams([
    ["name", world.name.value],
    ["kind", kind.name],
    ...changed.map((name) => [name, String(world.numbers[name].value)]),
    ["look", look.value.name],
    ...Object.entries({ lon, lat, edge, tilt: orbit.tilt }).map(([name, value]) => [
      name,
      String(Number(value.toPrecision(11))),
    ]),
  ]);
  history.replaceState(null, "", `?${query.toString()}`);
}

export function followAddress(view: PlanetView): void {
  read(view);
  let timer: number | undefined;
  watchAll([view.frames], () => {
    clearTimeout(timer);
    timer = setTimeout(write, PAUSE, view);
  });
}
