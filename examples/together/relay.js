/**
 * The host of one world. It puts the players' patches in one order by sending each to everyone, its author too, and keeps a copy of
 * its own for those who join late. Binary messages are the world and then patches. Text messages say where players are.
 */
import { createEditor, memoryStore, openWorld, writeWorld } from "terrane";
import { landscapeOf } from "terrane/presets";
import { WebSocketServer } from "ws";

async function makeWorld() {
  const [hills, store] = [landscapeOf("hills"), memoryStore()];
  await writeWorld(
    {
      ...hills,
      shape: { ...hills.shape, seed: 3, resolution: 513, size: 256, height: 36, featureSize: 130 },
    },
    store,
  );
  return openWorld(store);
}

/** As an archive. @param {import("terrane").World} world */
async function snapshotOf(world) {
  /** @type {[number, Uint8Array][]} */
  const pieces = [];
  await world.save((bytes, offset) => pieces.push([offset, bytes]));
  return Buffer.concat(pieces.sort(([one], [other]) => one - other).map(([, bytes]) => bytes));
}

export async function createRelay() {
  const world = await makeWorld();
  const editor = createEditor(world);
  const server = new WebSocketServer({ noServer: true, maxPayload: 2 ** 22 });
  /** Those who have the world, and where each last was. @type {Map<import("ws").WebSocket, string | undefined>} */
  const players = new Map();
  let [turns, lastId] = [Promise.resolve(), 0];

  /** @param {string | Uint8Array} message */
  function broadcast(message) {
    for (const socket of players.keys()) socket.send(message);
  }

  /** @param {import("ws").WebSocket} socket */
  function welcome(socket) {
    const id = ++lastId;
    /** No patch may come between a snapshot and its sending. Whoever sends what is refused is let go. @param {() => unknown} work */
    const inTurn = (work) => {
      turns = turns.then(work).then(
        () => undefined,
        (error) => socket.close(1008, error.code ?? "bad_message"),
      );
    };
    inTurn(async () => {
      socket.send(await snapshotOf(world));
      socket.send(JSON.stringify({ you: id }));
      for (const place of players.values()) if (place) socket.send(place);
      players.set(socket, undefined);
    });
    socket.on("message", (/** @type {Buffer} */ data, isPatch) =>
      inTurn(async () => {
        if (isPatch) {
          editor.applyPatch(data);
          broadcast(data);
          // Otherwise patches would pile up on the tiles that are not in memory.
          await world.save();
        } else {
          const { x, z } = JSON.parse(String(data));
          const place = JSON.stringify({ id, x: Number(x), z: Number(z) });
          players.set(socket, place);
          broadcast(place);
        }
      }),
    );
    socket.on("error", () => socket.terminate());
    socket.on("close", () =>
      inTurn(() => {
        players.delete(socket);
        broadcast(JSON.stringify({ id, left: true }));
      }),
    );
  }

  return {
    /** @param {import("node:http").IncomingMessage} request @param {import("node:stream").Duplex} socket @param {Buffer} head */
    accept: (request, socket, head) => server.handleUpgrade(request, socket, head, welcome),
    async close() {
      for (const socket of server.clients) socket.terminate();
      await turns;
      editor.dispose();
      world.dispose();
    },
  };
}
