import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { type Package, ROOT } from "./workspace.js";

function statementsOf(file: string): readonly ts.Statement[] {
  return ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true)
    .statements;
}

function exportedNames(file: string): string[] {
  return statementsOf(file)
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause, moduleSpecifier }) =>
      exportClause && ts.isNamedExports(exportClause)
        ? exportClause.elements.map(({ name }) => name.text)
        : `* from ${moduleSpecifier?.getText()}`,
    )
    .sort();
}

/** These declaration files and those that they import. An earlier build may have left others. */
function withImports(entries: readonly string[]): string[] {
  const files = new Set(entries);
  for (const file of files) {
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      if (fileName.startsWith("."))
        files.add(join(dirname(file), fileName.replace(/\.js$/, ".d.ts")));
    }
  }
  return [...files];
}

/**
 * The names that each entry point exports, then every declaration that they reach. It is sorted,
 * and has no comments or chunk names, so it changes only when the types do.
 */
export function describeApi({ name, directory, exports = {} }: Package): string {
  const entries = Object.entries(exports).map(([path, { types }]) =>
    [`// ${join(name, path)}`, ...exportedNames(join(ROOT, directory, types))].join("\n//   "),
  );
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = withImports(
    Object.values(exports).map(({ types }) => join(ROOT, directory, types)),
  )
    .flatMap(statementsOf)
    .filter((node) => !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node))
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));
  return `${entries.join("\n")}\n\n${declarations.sort().join("\n")}\n`;
}
