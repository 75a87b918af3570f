import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

export interface Import {
  /** A path from the project's root, a package or a `node:` module. Undefined when it is computed at run time. */
  target: string | undefined;
  /** Whether it is erased from the JavaScript. `import { type A }` is not: it still loads the module. */
  typeOnly: boolean;
}

export type Graph = Map<string, Import[]>;

/** The source files under `src` and `web`, by path from `root`. */
export function readSources(root: string): Record<string, string> {
  const paths = readdirSync(root)
    .filter((top) => top === 'src' || top === 'web')
    .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((path) => `${top}/${path}`))
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path) && !path.includes('/node_modules/'));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

export function graphOf(sources: Record<string, string>): Graph {
  return new Map(Object.entries(sources).map(([file, text]) => [file, importsOf(file, text)]));
}

function importsOf(file: string, text: string): Import[] {
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`${file}: ${errors[0].message}`);
  const found: Import[] = [];
  const add = (source, typeOnly: boolean): void => {
    const name = typeof source?.value === 'string' ? source.value : undefined;
    found.push({ target: name?.startsWith('.') ? posix.join(posix.dirname(file), name) : name, typeOnly });
  };
  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === 'type'),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ExportNamedDeclaration: (node) => node.source && add(node.source, node.exportKind === 'type'),
    ImportExpression: (node) => add(node.source, false),
    TSImportType: (node) => add(node.source, true),
    TSExternalModuleReference: (node) => add(node.expression, false),
    CallExpression: ({ callee, arguments: [first] }) => {
      const name = callee.name ?? callee.callee?.name ?? callee.property?.name;
      const loads = callee.type === 'CallExpression' ? ['createRequire'] : ['require', 'getBuiltinModule'];
      if (loads.includes(name)) add(first, false);
    },
  }).visit(program);
  return found;
}
