/** Turns the table's rows into calls that can be staged again and again. */
import { TABLE } from "./table.js";

/** Whatever a spoilt argument makes of a location, nothing leaves the process. */
globalThis.fetch = () => Promise.reject(new TypeError("These tests have no network."));

/** Nor do retries wait. */
const { setTimeout } = globalThis;
globalThis.setTimeout = (work, delay, ...args) => setTimeout(work, delay < 2000 ? 0 : delay, ...args);

/** Making stacks would take much of the time. */
Error.stackTraceLimit = 2;

const rowsOf = (rows) => [rows].flat().map((row) => (typeof row === "function" ? { args: row } : row));

export function describeMember(object, name) {
  return (
    object &&
    (Object.getOwnPropertyDescriptor(object, name) ?? describeMember(Object.getPrototypeOf(object), name))
  );
}

function callExport(entry, name, args) {
  const [first, second] = name.split(".");
  if (second) return entry[first][second](...args);
  return /^[A-Z]/.test(name) ? new entry[name](...args) : entry[name](...args);
}

function callMember(subject, name, args) {
  if (name === "()") return subject(...args);
  return describeMember(subject, name).set ? (subject[name] = args[0]) : subject[name](...args);
}

async function drained(result) {
  if (!/Generator$/.test(result?.[Symbol.toStringTag])) return result;
  const items = [];
  for await (const item of result) items.push(item);
  return items;
}

/** Gives `work` fresh `args`, `run(args)`, `state()` and a member's `subject`, and disposes of them afterwards. */
async function stage({ entry, name, row, member, memberArgs }, work) {
  const owned = [];
  const own = (result) => (typeof result?.dispose === "function" && owned.push(result), result);
  const make = async (args) => {
    const result = await drained(own(await callExport(entry, name, args)));
    const used = await row.use?.(result);
    return member || row.members || !row.use ? result : used;
  };
  try {
    const args = await row.args(own);
    if (!member) return await work({ args, run: make, state: () => undefined });
    const subject = await make(args);
    row.prepare?.(subject);
    const run = async (given) => drained(own(await callMember(subject, member, given)));
    const state = () => row.state?.(subject);
    return await work({ subject, args: await memberArgs(subject, own, args), run, state });
  } finally {
    for (const handle of owned.reverse()) handle.dispose();
  }
}

const numbered = (name, index) => (index > 0 ? `${name}#${index + 1}` : name);

/** By the name of an export: its calls and its members' calls, each `{ title, member, isCostly, stage(work) }`. */
export const CALLS = new Map();
for (const [specifier, exported] of Object.entries(TABLE)) {
  const entry = await import(specifier);
  for (const [name, rows] of Object.entries(exported)) {
    const calls = rowsOf(rows).flatMap((row, index) => {
      const members = Object.entries(row.members ?? {}).flatMap(([member, each]) =>
        [each].flat().map((memberArgs, nth) => ({ member, memberArgs, suffix: `.${numbered(member, nth)}` })),
      );
      return [{ suffix: "" }, ...members].map(({ member, memberArgs, suffix }) => ({
        title: numbered(name, index) + suffix,
        member,
        isCostly: row.isCostly,
        stage: (work) => stage({ entry, name, row, member, memberArgs }, work),
      }));
    });
    CALLS.set(`${name} of ${specifier}`, calls);
  }
}
