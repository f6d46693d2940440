/** Reads the declarations in the sources of `runtime/`. */
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Node, Project, SyntaxKind, ts } from 'ts-morph';
import type { Declaration, Library } from './helpers.js';

/** A class or constant must stand before its first use at load time. Functions and types are hoisted. */
const ORDER = [
  SyntaxKind.ClassDeclaration,
  SyntaxKind.VariableStatement,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.TypeAliasDeclaration,
  SyntaxKind.InterfaceDeclaration,
];

let library: Library | undefined;

export function runtimeLibrary(): Library {
  return (library ??= readLibrary());
}

/** Helpers as JavaScript, in which a type's declaration is nothing. */
export function withoutTypes(helpers: readonly string[]): string[] {
  const compilerOptions = { target: ts.ScriptTarget.ES2022, newLine: ts.NewLineKind.LineFeed };
  const { outputText } = ts.transpileModule(helpers.join('\n'), { compilerOptions });
  const code = outputText.replace(/^"use strict";\n/, '');
  return code.split(/(?<=^\}.*)\n/m).filter((declaration) => declaration !== '');
}

function readLibrary(): Map<string, Declaration> {
  const root = dirname(createRequire(import.meta.url).resolve('filtc/package.json'));
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  const declarations = new Map<string, Declaration>();
  for (const fileName of readdirSync(join(root, 'runtime'), {
    recursive: true,
    encoding: 'utf8',
  }).filter((name) => name.endsWith('.ts'))) {
    const text = readFileSync(join(root, 'runtime', fileName), 'utf8').replaceAll('\r\n', '\n');
    const file = project.createSourceFile(fileName, text);
    const statements = file.getStatements().filter((each) => ORDER.includes(each.getKind()));
    const imports = file.getImportDeclarations().flatMap((each) => each.getNamedImports());
    const inScope = new Set([...statements.map(nameOf), ...imports.map((each) => each.getName())]);
    for (const statement of statements) {
      const name = nameOf(statement);
      if (declarations.has(name)) throw new Error(`The runtime declares ${name} twice.`);
      declarations.set(name, {
        text: statement.getText().replace(/^export /, ''),
        rank: ORDER.indexOf(statement.getKind()),
        needs: namesUsedIn(statement.compilerNode).filter((used) => inScope.has(used)),
      });
    }
  }
  return declarations;
}

function nameOf(statement: Node): string {
  const named = Node.isVariableStatement(statement) ? statement.getDeclarations()[0] : statement;
  return named !== undefined && Node.hasName(named) ? named.getName() : '';
}

/** On the compiler's own nodes, as ts-morph's wrappers are slow. */
function namesUsedIn(root: ts.Node): string[] {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    const ownName = ts.isShorthandPropertyAssignment(node)
      ? undefined
      : (node as ts.NamedDeclaration).name;
    ts.forEachChild(node, (child) => {
      if (!ts.isIdentifier(child)) visit(child);
      else if (child !== ownName) names.add(child.text);
    });
  };
  visit(root);
  return [...names];
}
