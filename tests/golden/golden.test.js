/**
 * One set of CRC-32s holds on every platform. A topic is NAME.js, NAME.c and their output, NAME.txt. Those of generated
 * worlds never change: a saved seed gives the same world in every release.
 */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { runNative } from "../native/programs.js";
import { launchBrowser, needsBrowser, openPage } from "../support/browser.js";
import { answerFromFirefox, needsFirefox } from "../support/firefox.js";
import { hashes } from "./harness/hashes.js";

const topics = readdirSync(new URL(".", import.meta.url)).flatMap(
  (name) => /^(.*)\.txt$/.exec(name)?.[1] ?? [],
);
const eachTopic = (textOf) => Object.fromEntries(topics.map((topic) => [topic, textOf(topic)]));
const golden = eachTopic((topic) => readFileSync(new URL(`${topic}.txt`, import.meta.url), "utf8"));

test("the golden hashes hold in native C", () => {
  const printed = eachTopic((topic) => {
    const { status, stdout, stderr } = runNative(`golden_${topic}`);
    assert.equal(status, 0, stderr);
    return stdout;
  });
  assert.deepEqual(printed, golden);
});

test("the golden hashes hold in Node", async () => {
  assert.deepEqual(await hashes(topics, new URL("../../dist/", import.meta.url), "node.js"), golden);
});

test("the golden hashes hold in Chromium", needsBrowser, async (context) => {
  const browser = await launchBrowser();
  const page = await openPage(context, browser, { asShipped: true });
  context.after(() => browser.close());
  const answer = await page.evaluate(
    async (topics) =>
      (await import("/tests/golden/harness/hashes.js")).hashes(topics, new URL("/dist/", location.href)),
    topics,
  );
  assert.deepEqual(answer, golden);
});

test("the golden hashes hold in Firefox", needsFirefox, async (context) => {
  const query = new URLSearchParams(topics.map((topic) => ["topic", topic]));
  assert.deepEqual(
    await answerFromFirefox(context, `/tests/golden/harness/firefox.html?${query}`, { asShipped: true }),
    golden,
  );
});
