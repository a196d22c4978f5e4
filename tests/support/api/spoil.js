/** The places in a call's arguments, and the bad values to put in each. */

export const isThorough = Boolean(process.env.TERRANE_THOROUGH);
const andIfThorough = (...values) => (isThorough ? values : []);

const NUMBERS = [
  Infinity,
  -1,
  2 ** 31 - 1,
  1e300,
  ...andIfThorough(-Infinity, 0, 0.5, 1e-300, -1e9, 2 ** 53, -1e300),
];
const ANYWHERE = [
  undefined,
  null,
  NaN,
  "a\0\ud800%",
  Symbol("s"),
  {},
  ...andIfThorough(true, "", -1, 1n, [], () => undefined),
];

const isPlain = (value) =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Each is a list of keys. Of an array, the first item and the last stand for all. */
export function placesIn(args) {
  const under = (value, path) => {
    let keys = isPlain(value) ? Object.keys(value) : [];
    if (Array.isArray(value) && value.length > 0) keys = [...new Set([0, value.length - 1])];
    return [path, ...keys.flatMap((key) => under(value[key], [...path, key]))];
  };
  return args.flatMap((value, index) => under(value, [index]));
}

export const valueAt = (args, path) => path.reduce((value, key) => value[key], args);

export function replaceAt(args, path, change) {
  const [parent, key] = [valueAt(args, path.slice(0, -1)), path.at(-1)];
  parent[key] = change(parent[key]);
  return args;
}

function transferred(array) {
  const copy = new array.constructor(array);
  structuredClone(copy, { transfer: [copy.buffer] });
  return copy;
}

const OF_TYPED_ARRAYS = {
  "one short": (array) => array.subarray(1),
  "one too long": (array) => array.constructor.from([...array, 0]),
  "of another type": (array) => Int8Array.from(array),
  transferred,
  ...Object.fromEntries(
    [NaN, Infinity, -1, 3e38].map((value) => [`full of ${value}`, (array) => array.map(() => value)]),
  ),
};
const OF_ARRAYS = {
  "one short": (array) => array.slice(1),
  "with gaps": (array) => Array(array.length),
  "vast and empty": () => Array(2 ** 32 - 2),
  "like a vast array": () => ({ length: 2 ** 53 - 1 }),
};

/** As [what it is, how to make it from the sound value]. Numbers go wherever a number, or nothing, was. */
export function spoilersOf(sound) {
  const constants = [...ANYWHERE, ...(sound === undefined || typeof sound === "number" ? NUMBERS : [])];
  const show = (value) =>
    typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  const spoilers = constants.map((value) => [
    show(value),
    () => (isPlain(value) || Array.isArray(value) ? structuredClone(value) : value),
  ]);
  if (ArrayBuffer.isView(sound)) spoilers.push(...Object.entries(OF_TYPED_ARRAYS));
  if (Array.isArray(sound)) spoilers.push(...Object.entries(OF_ARRAYS));
  if (typeof sound === "function")
    spoilers.push(
      ...[null, NaN, 1e300, "a", {}, [null]].map((value) => [`giving ${show(value)}`, () => () => value]),
    );
  if (typeof sound?.dispose === "function")
    spoilers.push(["disposed", (handle) => (handle.dispose(), handle)]);
  return spoilers;
}

/** The places of the options that a call knows of, which it lists when it is given another. */
export async function optionsOf(call, path) {
  const message = await call.stage(({ args, run }) => {
    if (!isPlain(valueAt(args, path))) return "";
    return run(replaceAt(args, path, (value) => ({ ...value, unheardOf: 1 }))).then(
      () => "",
      (error) => error.message,
    );
  });
  const names = (message.includes("unheardOf") && /options are (.*)\.$/.exec(message)?.[1].split(", ")) || [];
  return names.map((name) => [...path, name]);
}
