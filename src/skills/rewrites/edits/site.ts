import { listRisks } from '../../commands/risk.ts';
import type { Hazard, SkillText } from '../rewrite.ts';
import type { Site, Statement } from '../rule.ts';
import { contains } from './lines.ts';
import { type FileShell, type Placed, readFileShell } from './statements.ts';

/** A site, and where in the files its statements are. */
export interface PlacedSite {
  site: Site;
  blamed: Placed;
  places: ReadonlyMap<Statement, Placed>;
}

type Line = Pick<Hazard, 'file' | 'line' | 'command'>;

const squeeze = (shell: string): string => shell.replace(/(?:\s|\\\n)+/g, ' ').trim();

/** The blamed statement's site, and if that is a block, the site of each statement in it. */
export function listSites(text: SkillText, hazard: Hazard): PlacedSite[] {
  const file = readFileShell(text)(hazard.file);
  const blamed = file && findBlamed(file, hazard);
  if (!file || !blamed) return [];
  const chain = (hazard.calledFrom ?? []).map((call): [Statement, Placed | undefined] => {
    const shell = readFileShell(text)(call.file);
    const placed = shell && findBlamed(shell, call);
    // A hook that is given as a list of arguments has no shell to edit, but a rule must know that no model calls it.
    return [placed?.statement ?? { file: call.file, line: call.line, text: call.command, place: 'hook' }, placed];
  });
  const more = chain.length > 0 ? listCalls(text, hazard.file) : [];
  const unseen = more.filter(
    (each) => !chain.some(([, placed]) => placed?.snippet === each.snippet && contains(placed, each)),
  );
  const calls = [...chain, ...unseen.map((each): [Statement, Placed] => [each.statement, each])];
  const isIn = (outer: Placed, each: Placed): boolean => each.snippet === outer.snippet && contains(outer, each);
  const toSite = (own: Placed): PlacedSite => {
    const others = file.simple.filter(
      (each) => !isIn(own, each) && (each.snippet === own.snippet || !file.unplayed.has(each.snippet)),
    );
    const isBefore = ({ snippet, start }: Placed): boolean =>
      snippet === own.snippet ? start < own.start : snippet.start < own.snippet.start;
    const site = {
      hazard,
      statement: own.statement,
      before: others.filter(isBefore).map(({ statement }) => statement),
      after: others.filter((each) => !isBefore(each)).map(({ statement }) => statement),
      calls: calls.map(([statement]) => statement),
    };
    const all = [own, ...others, ...calls.flatMap(([, placed]) => placed ?? [])];
    return { site, blamed: own, places: new Map(all.map((each) => [each.statement, each])) };
  };
  return [blamed, ...file.simple.filter((each) => each !== blamed && isIn(blamed, each))].map(toSite);
}

/** A change to what a script takes must reach every call, also one that did no damage or never ran. */
function listCalls(text: SkillText, script: string): Placed[] {
  const name = script.slice(script.lastIndexOf('/') + 1);
  const files = new Set(text.commands.flatMap((each) => (each.text.includes(name) ? each.file : [])));
  const runs = ({ statement }: Placed): boolean =>
    listRisks(statement.text, [script]).some(({ harm }) => harm === 'script');
  return [...files].flatMap((file) => readFileShell(text)(file)?.simple.filter(runs) ?? []);
}

function findBlamed({ commands, simple }: FileShell, { line, command }: Line): Placed | undefined {
  const wanted = squeeze(command);
  const there = [...simple, ...commands].filter((each) => each.statement.line <= line && line <= each.lastLine);
  const scripted = there.filter(({ statement }) => statement.place === 'script');
  return (
    there.find(({ statement }) => squeeze(statement.text) === wanted) ??
    there.find(({ statement }) => squeeze(statement.text).includes(wanted)) ??
    // A shell's trace spells a command in its own way.
    scripted.find(({ statement }) => statement.text.split(/\s/)[0] === wanted.split(' ')[0])
  );
}
