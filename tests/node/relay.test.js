import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { WebSocket } from "ws";
import { serve } from "../../examples/serve.js";

test("the examples' relay takes only its own pages, and lets go of a player whose patch is damaged", async (context) => {
  const server = await serve();
  context.after(() => server.close());
  const { origin, host } = new URL(server.url);
  const connect = (options) => new WebSocket(`ws://${host}/examples/together/relay`, options);
  for (const options of [{}, { origin: "http://other.example" }])
    await assert.rejects(once(connect(options), "open"), /403/);

  const player = connect({ origin });
  const [world] = await once(player, "message");
  player.send(Uint8Array.of(1, 2, 3));
  const [code, reason] = await once(player, "close");
  assert.deepEqual([code, String(reason)], [1008, "patch_corrupt"]);
  const [same] = await once(connect({ origin }), "message");
  assert.ok(same.equals(world), "The next player gets the world as it was.");
});
