/** A player, who walks and digs in the relay's world. Open the page again for another. */
import { createEditor, openWorld } from "terrane";
import { createView } from "./view.js";

/** Metres a second, and radians a second. */
const [SPEED, TURNING] = [9, 2];

const [canvas, status] = [
  /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")),
  /** @type {HTMLElement} */ (document.querySelector("output")),
];
const socket = new WebSocket(`ws://${location.host}/examples/together/relay`);
socket.binaryType = "arraybuffer";
/** @param {CloseEvent} event */
socket.onclose = ({ reason }) =>
  (status.textContent = `The relay has gone${reason && ` (${reason})`}. Reload the page to join again.`);

// The first message is the world as it now is. The others wait while that opens.
/** @type {MessageEvent[]} */
const early = [];
await new Promise((resolve) => (socket.onmessage = (event) => resolve(early.push(event))));
export const world = await openWorld(early[0]?.data);
const editor = createEditor(world);
const view = createView(canvas, world);
const me = { id: 0, x: 0, z: 0, heading: 0 };
/** Where the others are, by their ids. @type {Map<number, { x: number, z: number }>} */
export const others = new Map();

const sendPlace = () => socket.send(JSON.stringify({ x: me.x, z: me.z }));

function sendEdits() {
  const patch = editor.takePatch();
  if (patch) socket.send(patch);
}

/** @param {MessageEvent} event */
function receive({ data }) {
  if (typeof data !== "string") {
    // Every patch is applied, one's own too, in the relay's order. One that crossed an undo leaves a little more to send.
    editor.applyPatch(data);
    return sendEdits();
  }
  const { you, id, x, z, left } = JSON.parse(data);
  if (you) {
    Object.assign(me, {
      id: you,
      x: 8 * Math.sin(2.4 * you),
      z: 8 * Math.cos(2.4 * you),
      heading: -2.4 * you,
    });
    sendPlace();
  } else if (left) others.delete(id);
  else if (id !== me.id) others.set(id, { x, z });
  status.textContent = `Players here: ${others.size + 1}.`;
}
early.slice(1).forEach(receive);
socket.onmessage = receive;

/** @param {MouseEvent} event */
canvas.onclick = async (event) => {
  const hit = view.groundUnder(event);
  if (!hit || socket.readyState !== WebSocket.OPEN) return;
  const [x, , z] = hit.point;
  // The ground round a player is always loaded, but a click may be far away.
  await world.load([x - 4, z - 4, x + 4, z + 4]);
  editor.begin();
  editor.apply({ tool: event.shiftKey ? "raise" : "lower", x, z, radius: 3, strength: 1.2 });
  editor.apply({ tool: "weights", layer: "rock", x, z, radius: 3 });
  editor.end();
  sendEdits();
};

const held = new Set();
onkeyup = ({ code }) => held.delete(code);
onblur = () => held.clear();
onkeydown = ({ code, key, repeat }) => {
  held.add(code);
  // It takes back this player's last dig, and nobody else's.
  if (key === "z" && !repeat && editor.undo()) sendEdits();
};
/** @type {(...codes: string[]) => number} */
const pressed = (...codes) => Number(codes.some((code) => held.has(code)));

let before = 0;
view.renderer.setAnimationLoop((now) => {
  const seconds = Math.min((now - before) / 1000, 0.25);
  before = now;
  me.heading += TURNING * seconds * (pressed("KeyD", "ArrowRight") - pressed("KeyA", "ArrowLeft"));
  const step = SPEED * seconds * (pressed("KeyW", "ArrowUp") - pressed("KeyS", "ArrowDown"));
  const [x, z] = [me.x + step * Math.sin(me.heading), me.z - step * Math.cos(me.heading)];
  if (step !== 0 && world.heightAt(x, z) !== null) {
    Object.assign(me, { x, z });
    sendPlace();
  }
  view.render(me, others);
});
