/** Reads the public API from the built declaration files. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { distDir, root } from "../../wasm-bindings/toolchain/paths.js";

const { exports } = JSON.parse(readFileSync(join(root, "package.json")));
const entries = Object.entries(exports).filter(([, { types }]) => types);
const program = ts.createProgram(
  entries.map(([, { types }]) => join(root, types)),
  { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [], skipLibCheck: true },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolved = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const isOurs = (node) => node.getSourceFile().fileName.startsWith(distDir);
const isTopLevel = (node) => ts.isSourceFile(node.parent) || ts.isVariableDeclaration(node);
const byName = (a, b) => (a.name < b.name ? -1 : 1);

/** Of a function or of a class's constructor, as a call is written. */
function parametersOf(node) {
  const { parameters } = ts.isClassDeclaration(node)
    ? (node.members.find(ts.isConstructorDeclaration) ?? {})
    : node;
  return parameters?.map(({ name, questionToken }) => name.getText() + (questionToken ? "?" : ""));
}

/** The names of a class's methods that have no comment, of their own or inherited. */
function bareMethodsOf(node) {
  const methods = ts.isClassDeclaration(node) ? node.members.filter(ts.isMethodDeclaration) : [];
  const symbols = methods.map(({ name }) => checker.getSymbolAtLocation(name));
  return symbols
    .filter((symbol) => symbol.getDocumentationComment(checker).length === 0)
    .map(({ name }) => name);
}

function describe(symbol, name = symbol.name) {
  const texts = symbol.declarations.map((node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()),
  );
  return {
    name,
    text: texts
      .join("\n")
      .replaceAll(/^(export )?(declare )?/gm, "")
      .replaceAll(/import\("[^"]*"\)\./g, ""),
    comment: ts.displayPartsToString(symbol.getDocumentationComment(checker)),
    parameters: parametersOf(symbol.declarations[0]),
    bareMembers: symbol.declarations.flatMap(bareMethodsOf),
  };
}

/** `exported` has each entry's declarations; `reached` has those that they name and no entry exports. */
export function publicDeclarations() {
  const known = new Set();
  const exported = entries.map(([path, { types }]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(root, types)));
    const symbols = module ? checker.getExportsOfModule(module) : [];
    for (const symbol of symbols) known.add(resolved(symbol));
    // A class that is exported as a type is no value.
    const values = symbols.length > 0 ? checker.getPropertiesOfType(checker.getTypeOfSymbol(module)) : [];
    const declarations = symbols.map((symbol) => ({
      ...describe(resolved(symbol), symbol.name),
      isValue: values.some(({ name }) => name === symbol.name),
    }));
    return [`terrane${path.slice(1)}`, declarations.sort(byName)];
  });
  const reached = [];
  function visit(node) {
    const found = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const symbol = found && resolved(found);
    if (
      symbol &&
      !known.has(symbol) &&
      symbol.declarations?.some((at) => at.parent && isOurs(at) && isTopLevel(at))
    ) {
      known.add(symbol);
      reached.push(describe(symbol));
    }
    ts.forEachChild(node, visit);
  }
  // The loop also takes what is added to the set on the way.
  for (const symbol of known) symbol.declarations.forEach(visit);
  return { exported, reached: reached.sort(byName) };
}
