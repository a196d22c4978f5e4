import type { Vec3 } from "terrane";
import { Vector3 } from "three";
import { Signal } from "../../ui/signal.js";
import type { Contact } from "../../tools/tool.js";
import type { GroundQuery } from "../../scene/terrain/terrain.js";
import { checkbox } from "../../ui/controls.js";
import { LENGTH, numberField } from "../../ui/fields.js";
import { earthwork } from "./earthwork.js";

/** Whether there is ground over any part of the crown of a bore along an axis. */
function hasRoof(ground: GroundQuery, ends: Vec3[], radius: number): boolean {
  const [from, to] = ends.map(([x, y, z]) => new Vector3(x, y + radius, z)) as [Vector3, Vector3];
  if ([from, to].some(({ x, y, z }) => (ground.heightAt(x, z) ?? -Infinity) > y)) return true;
  const hit = ground.raycast(from.toArray(), to.clone().sub(from).normalize().toArray());
  return hit !== null && hit.distance < from.distanceTo(to);
}

export const tunnel = earthwork((works, host) => {
  const [radius, depth, lined] = [works.measure(3), works.measure(8), new Signal(false)];
  const axisAt = ({ x, y, z }: Contact): Vec3 => [x, y - depth.value + radius.value, z];
  let from: Contact | undefined;
  host.strokes.active.watch((active) => (from = active ? from : undefined));
  return {
    name: "Tunnel",
    icon: "M2 20C4 9 8 4 12 4s8 5 10 16zM8.5 20v-4a3.5 3.5 0 0 1 7 0v4",
    hint: "Drag from one end to the other. The depth is its floor's at both: at 0 it goes through a hill. Unlined, it caves in under weak soil.",
    fields: [
      numberField("Radius, m", radius, LENGTH),
      numberField("Depth, m", depth, { ...LENGTH, least: 0 }),
      checkbox("Lined", lined),
    ],
    dials: { radius, strength: depth },
    ring: () => ({ radius: radius.value, falloff: 0, from }),
    orders(start) {
      from = start;
      return {
        last(end) {
          if (Math.hypot(end.x - start.x, end.z - start.z) < works.cell.value)
            throw new Error("Drag from one end of the tunnel to the other.");
          const ends: [Vec3, Vec3] = [axisAt(start), axisAt(end)];
          if (host.terrain && !hasRoof(host.terrain.ground, ends, radius.value))
            throw new Error(
              'It would have no ground over it. Make "Depth, m" more than twice "Radius, m", or bore through a hill.',
            );
          return { kind: "tunnel", from: ends[0], to: ends[1], radius: radius.value, lined: lined.value };
        },
      };
    },
  };
});
