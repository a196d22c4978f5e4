/** A saved soil terrain after 600 edits of every kind. soil.c is the other half. */
import { work, workSite } from "../support/soil-work.js";

export function* results({ soil }) {
  const ground = workSite(soil);
  let state = 1;
  const random = () => (state = (state * 16807) % 2147483647) / 2 ** 31;
  for (let done = 0; done < 600; done++) work(ground, Array.from({ length: 8 }, random));
  // The CRC of bytes that end in their own CRC is a constant.
  yield ["soil", ground.toBytes().subarray(0, -4)];
  ground.dispose();
}
