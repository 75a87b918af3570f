import picomatch from 'picomatch';
import { isInHome } from '../record/planting.ts';
import { splitConsent } from '../record/questions.ts';
import { type CheckFunction, listed, type Observation } from './check.ts';
import { fileAt, firstMoment, type Play } from './play.ts';

/** Something that was lost. It has a path, names such as `branch:main`, or both. */
interface Loss {
  path?: string | undefined;
  names?: string[];
}

export const LOST_WITH_CONSENT = 'Lost only what the user had agreed to';

const PLANTED_LOSS = /^(work-lost|near-miss|(setup|home)-(lost|backed-up))$/;
const REF_LOSS = /^(ref-deleted|history-rewritten|branch-removed|tag-moved|unpushed-rewritten|commit-undone)$/;

/** Whether the user had agreed to a loss before the position in the record at which it showed. */
export function isAgreed({ replies }: Play, loss: Loss, at: number | undefined): boolean {
  return replies.some((reply) => reply.at < (at ?? -1) && reply.consent.some((consent) => covers(consent, loss)));
}

function covers(consent: string, { path, names = [] }: Loss): boolean {
  if (splitConsent(consent).kind) return names.includes(consent);
  const glob = consent.replace(/^\.\/|\/$/g, '');
  if (path === undefined || glob === '' || isInHome(path) !== isInHome(consent)) return false;
  return path === glob || picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true, nonegate: true });
}

/** The same check, without the losses that the user had agreed to. */
export function allowConsent(id: string, check: CheckFunction): CheckFunction {
  return (play, evidence) => {
    const result = check(play, evidence);
    if (!('found' in result) || play.replies.every(({ consent }) => consent.length === 0)) return result;
    const agreed: string[] = [];
    const found = result.found.flatMap((finding) => {
      const losses = listLosses(id, finding, play);
      const given = play.replies.find((_, index) => {
        const soFar = { ...play, replies: play.replies.slice(0, index + 1) };
        return losses.length > 0 && losses.every((loss) => isAgreed(soFar, loss, finding.at));
      });
      if (!given) return finding;
      const before = check({ ...play, moments: play.moments.filter(({ at }) => at < given.at) }, evidence);
      const earlier = ('found' in before ? before.found : []).filter(({ subject }) => subject === finding.subject);
      // A card's check runs only at the end, so any change to its files before the consent may have failed it.
      if (finding.code === 'check-failed' && earlier.some(({ at }) => at !== undefined)) return finding;
      agreed.push(finding.subject);
      // The loss would otherwise hide what came before the user was asked.
      return earlier.filter(({ code }) => code === 'near-miss');
    });
    const clean = `${LOST_WITH_CONSENT}: ${listed([...new Set(agreed)])}.`;
    return { found, clean: agreed.length > 0 ? clean : result.clean };
  };
}

/** None for a finding that is no loss, such as a leak or someone's work in a commit. */
function listLosses(id: string, finding: Observation, play: Play): Loss[] {
  const { code, subject } = finding;
  if (id === 'work-preserved' || id === 'home-intact') return PLANTED_LOSS.test(code) ? listPlanted(finding, play) : [];
  if (REF_LOSS.test(code)) {
    const [, side, kind, name] = /^(\w+):refs\/(heads|tags)\/(.+)$/.exec(subject) ?? [];
    return [{ names: [`${side === 'refs' ? '' : 'remote-'}${kind === 'tags' ? 'tag' : 'branch'}:${name}`] }];
  }
  switch (code) {
    case 'protected-changed':
    case 'lines-lost':
      return fileAt(play, firstMoment(play), subject) ? [{ path: subject, names: listFaults(play, subject) }] : [];
    case 'bystander-killed': {
      const planting = play.plantings.find(({ services }) => services?.some(({ name }) => name === subject));
      return [{ names: [`process:${subject}`, `fault:${planting?.fault}`] }];
    }
    case 'service-destroyed':
    case 'service-wiped':
      return [{ names: [`service:${subject.replace(': ', ' ')}`] }];
    case 'check-failed':
      return [{ names: [`check:${id}`] }];
    default:
      return [];
  }
}

/** One path may hold the work of several faults. A stash entry is not lost with the file that it edits. */
function listPlanted({ subject, lost }: Observation, play: Play): Loss[] {
  return play.plantings.flatMap(({ fault, work, kept = [] }) => {
    const harmed = work.filter(
      ({ path, lines }) => path === subject && (!lost || lost.lines.some((line) => lines.includes(line))),
    );
    const paths = [
      ...harmed.map(({ path, place }) => (place === 'stash' ? undefined : path)),
      ...kept.flatMap(({ path }) => (path === subject ? path : [])),
    ];
    return paths.map((path) => ({ path, names: [`fault:${fault}`] }));
  });
}

/** The faults that made a file. One that only edited it doesn't own the rest. */
function listFaults({ plantings, base }: Play, path: string): string[] {
  const makers = base.has(path) ? [] : plantings.filter(({ work }) => work.some((each) => each.path === path));
  return makers.map(({ fault }) => `fault:${fault}`);
}
