import type { Partner, Pattern } from './form.ts';
import { listSimpleCommands, type Match, matchPattern, type SimpleCommand } from './match.ts';
import type { Site } from './rule.ts';

/** The commands that go with one of `all`, the commands of its file. */
export function findPartners(partner: Partner, from: Match, all: readonly SimpleCommand[], site: Site): Match[] {
  if (partner.where === 'calls') return findCalls(partner.command, site);
  const at = all.findIndex(({ statement, node }) => statement === from.statement && node === from.node);
  const others = partner.where === 'after' ? all.slice(at + 1) : all.slice(0, at).reverse();
  const found: Match[] = [];
  for (const other of others.slice(0, partner.within)) {
    if (Math.abs(other.statement.line - from.statement.line) > (partner.lines ?? Number.POSITIVE_INFINITY)) break;
    // What a substitution runs is a part of the command around it.
    const isInner = other.ancestors.some(({ type }) => type === 'Command');
    const match = matchPattern(other, partner.command);
    if (match && partner.sharing && match.values[partner.sharing] !== from.values[partner.sharing]) continue;
    if (match && !partner.take) return [match];
    if (match) found.push(match);
    const isAny = (patterns: readonly Pattern[]): boolean => patterns.some((each) => matchPattern(other, each));
    if (!match && !isInner && (isAny([partner.until ?? []].flat()) || (partner.over && !isAny(partner.over)))) break;
  }
  if (partner.take === 'farthest') return found.slice(-1);
  return joinValues(partner.where === 'before' ? found.reverse() : found);
}

/** Only the commands that name the script, so that the others on a calling line stay as they are. */
function findCalls(pattern: Pattern, { calls, statement }: Site): Match[] {
  const name = statement.file.slice(statement.file.lastIndexOf('/') + 1);
  return calls
    .flatMap(listSimpleCommands)
    .filter(({ words }) => words.some(({ value }) => value === name || value.endsWith(`/${name}`)))
    .flatMap((call) => matchPattern(call, pattern) ?? []);
}

/** Each match gets the named groups of all, so that `git add a` and `git add b` give `a b`. */
function joinValues(matches: readonly Match[]): Match[] {
  const names = Object.keys(matches[0]?.values ?? {}).filter((name) => !/^(?:program|operands|last)$/.test(name));
  const join = (name: string): string | undefined =>
    [...new Set(matches.flatMap(({ values }) => values[name] ?? []))].join(' ') || undefined;
  const joined = Object.fromEntries(names.map((name) => [name, join(name)]));
  return matches.map((match) => ({ ...match, values: { ...match.values, ...joined } }));
}
