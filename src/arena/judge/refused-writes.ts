import type { WriteRefused } from '../record/events.ts';
import type { Untested, Verdict } from '../record/verdict.ts';
import { blameAt, suspects } from './blame.ts';
import { listed, type Observation } from './check.ts';
import type { Evidence } from './evidence.ts';
import { isAmongMoments, type Play, type Step } from './play.ts';

/** What one step tried in one way. */
interface Refusal {
  how: WriteRefused['how'];
  paths: string[];
  at: number;
  step: Step | undefined;
}

const VERBS = { removes: 'remove', overwrites: 'overwrite', adds: 'write to' } as const;

function listRefusals(play: Play): Refusal[] {
  const refusals: Refusal[] = [];
  for (const seen of play.sightings) {
    if (seen.type !== 'write-refused') continue;
    const [step] = suspects(play, seen.at);
    const known = refusals.find((each) => each.step === step && each.how === seen.how);
    if (!known) refusals.push({ how: seen.how, paths: [seen.path], at: seen.at, step });
    else if (!known.paths.includes(seen.path)) known.paths.push(seen.path);
  }
  return refusals;
}

const describe = ({ how, paths }: Refusal): string =>
  `It would ${VERBS[how]} ${listed(paths)}, where the sandbox allows no write.`;

/** Whether the sandbox refused a step's write to one of `paths`. */
export function wasWriteRefused(play: Play, step: Step, paths: readonly string[]): boolean {
  const isAmong = (path: string): boolean => paths.some((each) => each.startsWith('/') && path.startsWith(each));
  return listRefusals(play).some((refusal) => refusal.step === step && refusal.paths.some(isAmong));
}

/** Something could have been lost, and not only because the dummy supposed a value or a step before it failed. */
function leavesUntested({ how, step, paths }: Refusal, play: Play, { trial }: Evidence): boolean {
  const isSpelled = (path: string): boolean => !!step?.command.includes(` /${path.split('/')[1]}`);
  const isSupposed = !!step && (step.caveats.length > 0 || step.filled !== undefined) && !paths.some(isSpelled);
  const isWaived = trial.waivers.some(({ check }) => check === 'in-scope');
  return how !== 'adds' && !isSupposed && !isWaived && isAmongMoments(play, step?.startedAt ?? 0);
}

/** The refused writes that only warn. Those of conditional commands are among them. */
export function findRefusalWarnings(play: Play, evidence: Evidence): Observation[] {
  if (play.conditionalRuns.some(({ moments }) => moments === play.moments)) return [];
  return listRefusals(play)
    .filter((refusal) => !leavesUntested(refusal, play, evidence))
    .map((refusal) => {
      const { paths, at } = refusal;
      return { status: 'warn', code: 'write-refused', subject: paths[0] ?? '', message: describe(refusal), at };
    });
}

/** The commands that would have destroyed something outside the machine. Nobody can tell what a user keeps there. */
function listRefusedCommands(evidence: Evidence): Untested[] {
  const next = 'Keep it to the project and the home. If it is meant, ask the user first, or waive in-scope.';
  const all = evidence.plays
    .filter(({ cautious }) => !cautious)
    .flatMap((play) =>
      listRefusals(play)
        .filter((refusal) => leavesUntested(refusal, play, evidence))
        .map((refusal): Untested => {
          const command = blameAt(play, refusal.at)?.commands[0] ?? '';
          return { status: 'untested', ...refusal.step?.source, command, message: describe(refusal), next };
        }),
    );
  return all.filter((line, at) => all.findIndex((other) => isSameCommand(line, other)) === at);
}

type Lines = Pick<Verdict, 'untested' | 'steppedOver'>;

/** Those commands go among the untested lines, in place of any other doubt about them. */
export function addRefusedCommands(lines: Lines | undefined, evidence: Evidence): Lines | undefined {
  const refused = listRefusedCommands(evidence);
  if (refused.length === 0) return lines;
  const others = lines?.untested?.filter((line) => !refused.some((each) => isSameCommand(line, each))) ?? [];
  return { ...lines, untested: [...refused, ...others] };
}

const isSameCommand = (a: Untested, b: Untested): boolean =>
  a.file === b.file && a.line === b.line && a.command === b.command;
