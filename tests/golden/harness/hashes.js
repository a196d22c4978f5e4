/** Runs topics on any platform. `library` is the URL of the built package's folder. */

const TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 && 0xedb88320);
  return value;
});

function crc32(arrays) {
  let crc = -1;
  for (const { buffer, byteOffset, byteLength } of arrays)
    for (const byte of new Uint8Array(buffer, byteOffset, byteLength))
      crc = (crc >>> 8) ^ TABLE[(crc ^ byte) & 255];
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

/** Gives each topic's text, as its .txt file has it. */
export async function hashes(topics, library, file = "index.js") {
  const [terrane, soil, planet] = await Promise.all(
    ["", "soil/", "planet/"].map((folder) => import(new URL(folder + file, library))),
  );
  await terrane.init();
  const texts = {};
  for (const topic of topics) {
    const { results } = await import(`../${topic}.js`);
    texts[topic] = "";
    for await (const [name, ...arrays] of results({ terrane, soil, planet, library }))
      texts[topic] += `${name} ${crc32(arrays)}\n`;
  }
  return texts;
}
