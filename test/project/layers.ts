import { isBuiltin } from 'node:module';
import type { Graph } from './imports.ts';

/** From the ground up. A part may import from any lower floor. */
const FLOORS = [
  ['src/system'],
  ['src/evidence', 'src/runners', 'src/stats'],
  ['src/skills', 'src/agents', 'src/models'],
  ['src/arena', 'src/audit', 'src/screening', 'src/firewall', 'src/journeys'],
  ['src/reports', 'src/verify'],
  ['src/cli', 'src/server', 'web', 'src/index.ts'],
];

/** The only imports within a floor. */
const ARROWS = {
  'src/agents': ['src/skills'],
  'src/models': ['src/agents', 'src/skills'],
  'src/cli': ['src/server'],
};

/** Inside the arena, too, a folder imports only from earlier lines. Its loose files are its entries, and come last. */
const ARENA = [
  ['record'],
  ['cards'],
  ['judge'],
  ['workspace'],
  ['players'],
  ['trial'],
  ['results'],
  ['match'],
  ['repair', 'evals', 'triggers', 'authoring', 'doctor'],
  ['confirm'],
  [''],
];

/** There is one spawner and one SQLite boundary. */
const SOLE_IMPORTERS = { child_process: 'src/system/process.ts', libsql: 'src/evidence/database.ts' };

/** Judging and verifying must be possible anywhere, a browser included. */
const PURE = { 'src/arena/judge/': 'the judge', 'src/verify/': 'the verifier' };

const partOf = (path: string): string => /^(src\/)?[^/]+/.exec(path)[0];
const floorOf = (part: string): number => FLOORS.findIndex((floor) => floor.includes(part));

/** Undefined outside the arena. */
const arenaFolderOf = (path: string): string | undefined =>
  /^src\/arena\/(?:([^/]+)\/|)/.exec(path)?.[1] ?? (path.startsWith('src/arena/') ? '' : undefined);
const lineOf = (folder: string): number => ARENA.findIndex((line) => line.includes(folder));

/** Each broken import rule, as a sentence. */
export function violations(graph: Graph): string[] {
  return [...graph].flatMap(([file, imports]) => {
    if (floorOf(partOf(file)) === -1) return [`${file} is on no floor`];
    if (lineOf(arenaFolderOf(file) ?? '') === -1) return [`${file} is in no folder of the arena's list`];
    const direct = imports.flatMap(({ target }) => problemWith(file, target, graph) ?? []);
    const pure = Object.entries(PURE).find(([folder]) => file.startsWith(folder))?.[1];
    return pure ? [...direct, ...routesToNode(file, graph).map((route) => `${pure} reaches Node: ${route}`)] : direct;
  });
}

function problemWith(file: string, target: string | undefined, graph: Graph): string | undefined {
  if (target === undefined) return `${file} imports a computed path`;
  const name = target.replace(/^node:/, '').split('/')[0];
  const owner = SOLE_IMPORTERS[name];
  if (owner) return file === owner ? undefined : `${file} imports ${name}, which only ${owner} may`;
  if (name !== 'src' && name !== 'web') return undefined;
  if (!graph.has(target) && /(\.[cm]?[jt]sx?|\/[^./]+)$/.test(target)) return `${file} imports the unknown ${target}`;
  const [own, other] = [arenaFolderOf(file), arenaFolderOf(target)];
  if (own !== undefined && other !== undefined && own !== other && lineOf(other) >= lineOf(own)) {
    return `${file} may not import ${target}`;
  }
  const [from, to] = [partOf(file), partOf(target)];
  const allowed = from === to || floorOf(to) < floorOf(from) || ARROWS[from]?.includes(to);
  return allowed ? undefined : `${file} may not import ${target}`;
}

function routesToNode(start: string, graph: Graph): string[] {
  // A Map visits what is added while it is iterated, which makes this a breadth-first search.
  const routes = new Map([[start, start]]);
  for (const [file, route] of routes) {
    for (const { target, typeOnly } of graph.get(file) ?? []) {
      if (target && !typeOnly && !routes.has(target)) routes.set(target, `${route} → ${target}`);
    }
  }
  return [...routes].filter(([name]) => name.startsWith('node:') || isBuiltin(name)).map(([, route]) => route);
}

/** The files that verifying loads which use one of Node's globals. */
export function nodeGlobalsInVerifier(sources: Record<string, string>, graph: Graph): string[] {
  const loaded = new Set(Object.keys(sources).filter((file) => file.startsWith('src/verify/')));
  for (const file of loaded) {
    for (const { target, typeOnly } of graph.get(file) ?? []) if (!typeOnly && target in sources) loaded.add(target);
  }
  return [...loaded].filter((file) => /\b(Buffer|process)\.\w/.test(sources[file]));
}
