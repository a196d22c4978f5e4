/** SARIF 2.1.0, which code scanning services and editors read. */
import { createRequire } from "node:module";
import { CHECKS, type Finding } from "terrane/validate";
import type { Report } from "./report.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LEVELS = { error: "error", warning: "warning", info: "note" };

/** In a message, braces hold placeholders, and `[text](target)` is a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

function uriOf(file: string): string {
  // A URL may hold some characters, such as |, that a URI may not.
  if (/^https?:\/\//.test(file)) return file.replace(/[|^{}`\\]/g, encodeURIComponent);
  return Buffer.from(file).toString().split("/").map(encodeURIComponent).join("/");
}

function resultOf(finding: Finding, ruleIndex: number): object {
  const { code, severity, file = "", line, column, pointer, zoom, tile, sample, position, count } = finding;
  return {
    ruleId: code,
    ruleIndex,
    level: LEVELS[severity],
    message: message(finding.message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file) },
          region: line && { startLine: line, startColumn: column },
        },
      },
    ],
    // Readers hold it in 32 bits.
    occurrenceCount: count && Math.min(count, 2 ** 31 - 1),
    properties: { pointer, zoom, tile, sample, position },
  };
}

export function sarifReport({ issues }: Report): object {
  const { version } = createRequire(import.meta.url)("terrane/package.json") as { version: string };
  const rules = CHECKS.map(({ code, severity, meaning }) => ({
    id: code,
    shortDescription: message(meaning),
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const ids: string[] = rules.map(({ id }) => id);
  const results = issues.map((issue) => resultOf(issue, ids.indexOf(issue.code)));
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "terrane", version, rules } }, columnKind: "utf16CodeUnits", results }],
  };
}
