import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Store } from '../evidence/store.ts';
import { decodeText } from '../evidence/text.ts';
import type { Includes } from '../skills/file-filter.ts';
import { explainLeftOut, findLeftOut } from '../skills/left-out.ts';
import { isInsideSkill } from '../skills/names.ts';
import type { LeftOut } from '../skills/skill.ts';
import { CrashtestError } from '../system/errors.ts';
import { statOf } from '../system/files.ts';
import { packageRoot, packageVersion } from '../system/paths.ts';
import { createGuide, type Guide } from './content/guide.ts';
import { deriveFacts } from './derive.ts';
import { type Found, findRecordings, noRecordings } from './find.ts';
import type { RecordingFacts } from './judge/facts.ts';
import { judgeRecording } from './judge/judge.ts';
import { OUTCOMES, worstAcross } from './judge/status.ts';
import { Draft } from './manifest/draft.ts';
import { tryDeriveFacts } from './one-of-many.ts';
import type { Source } from './read/lines.ts';
import { AUDIT_FORMAT, type AuditEvent, type AuditResult, readAudit } from './record.ts';

/** Less than this is read before a thread has started. */
const BYTES_PER_THREAD = 16 * 1024 * 1024;
const MAX_THREADS = 8;

export interface SkillFiles {
  name: string;
  files: ReadonlyMap<string, { bytes: Uint8Array }>;
  leftOut?: readonly LeftOut[];
}

export interface TrialRecording {
  id: string;
  simulated: boolean;
  source: Source;
  skill: SkillFiles | undefined;
}

export interface AuditOptions {
  /** Files and folders. Ignored with `trial`. */
  targets: readonly string[];
  trial?: TrialRecording | undefined;
  skill?: string | undefined;
  include?: readonly string[] | undefined;
  require?: readonly string[] | undefined;
  manifest?: string | undefined;
  writeManifest?: string | undefined;
  allowMixed?: boolean | undefined;
  jobs?: number | undefined;
  onProgress?: (done: number, total: number) => void;
}

/** Undefined for a file that is skipped. */
type Derived = RecordingFacts | undefined;

const usageError = (problem: string, next: string): CrashtestError => new CrashtestError('usage', problem, { next });

async function gatherFacts(options: AuditOptions, found: readonly Found[]): Promise<Derived[]> {
  const { trial, manifest, writeManifest, skill, require = [], onProgress = () => {} } = options;
  const only = trial?.source ?? (found.length === 1 && found[0] ? { path: found[0].path } : undefined);
  if (!only && (manifest ?? writeManifest) !== undefined)
    throw usageError(`A manifest is for one recording, and there are ${found.length}.`, 'Name one file.');
  if (only && manifest !== undefined) {
    const folder = skill && statOf(skill)?.isFile() ? dirname(skill) : skill;
    return [(await import('./manifest/review.ts')).checkManifest(only, manifest, folder)];
  }
  const files =
    skill === undefined
      ? trial?.skill
      : await readSkill(skill, { include: options.include, projectInclude: require.filter(isInsideSkill) });
  if (!files && require.length > 0)
    throw usageError('--require names a file of a skill.', 'Add --skill with its folder.');
  const guides = files && createGuides(files, require);
  if (!only) return deriveAll(found, guides, options.jobs, onProgress);
  if (writeManifest === undefined) return [deriveFacts(only, guides)];
  const draft = new Draft();
  const facts = deriveFacts(only, guides, draft);
  draft.write(writeManifest, facts);
  return [facts];
}

/** The record is stored in one step at the end, so an audit that is stopped leaves nothing behind. */
export async function runAudit(store: Store, options: AuditOptions): Promise<AuditResult> {
  const { trial, targets, allowMixed = false } = options;
  const found = trial ? [] : findRecordings(targets);
  const derived = await gatherFacts(options, found);
  const skipped = found.flatMap(({ path }, index) => (derived[index] ? [] : path));
  const audited = derived.flatMap((facts) =>
    facts ? ({ type: 'recording-audited', facts, status: judgeRecording(facts, allowMixed).status } as const) : [],
  );
  if (audited.length === 0)
    throw noRecordings(`None of the ${skipped.length} .jsonl files is a recording.`, targets.join(', '));
  const opened: AuditEvent = {
    type: 'audit-opened',
    format: AUDIT_FORMAT,
    evaluator: packageVersion(),
    basis: options.manifest === undefined ? 'derived' : 'reviewed',
    allowMixed,
    skipped,
    ...(trial && { trial: trial.id, simulated: trial.simulated }),
  };
  const subject = trial?.source.path ?? `${targets[0]}${targets.length > 1 ? ` and ${targets.length - 1} more` : ''}`;
  const id = store.atOnce(() => {
    const writer = store.create<AuditEvent>('audit', `Audit of ${subject}${trial?.simulated ? ' (simulated)' : ''}`);
    writer.close('finished', OUTCOMES[worstAcross(audited.map(({ status }) => status))], [opened, ...audited]);
    return writer.id;
  });
  return readAudit(store, id);
}

export async function readSkill(source: string, includes: Includes): Promise<SkillFiles> {
  const { importOnlySkills } = await import('../skills/only-skills.ts');
  const { skills, refused } = await importOnlySkills(source, includes, '`audit`');
  const [skill] = skills;
  if (skill && skills.length === 1)
    return {
      name: skill.name,
      leftOut: skill.leftOut,
      files: new Map(skill.snapshot.files.map((file) => [file.path, file])),
    };
  const problem = skill ? `${source} holds ${skills.length} skills.` : (refused[0]?.message ?? '');
  throw new CrashtestError('bad-skill', problem, { next: "Give --skill one skill's folder, or leave it out." });
}

/** The entry file, and then each of `required`. */
export function createGuides({ name, files, leftOut }: SkillFiles, required: readonly string[]): Guide[] {
  const entry = files.has('SKILL.md') ? 'SKILL.md' : [...files.keys()].find((path) => /^skill\.md$/i.test(path));
  return [...new Set([entry ?? 'SKILL.md', ...required.map((path) => posix.normalize(path))])].map((path) => {
    const bytes = Buffer.from(files.get(path)?.bytes ?? []);
    const text = isUtf8(bytes) ? bytes.toString() : decodeText(bytes);
    if (text.trim() !== '')
      return createGuide({ id: `${name}/${path}`, skill: name, path, entry: path === entry, text });
    const missed = findLeftOut(leftOut, path);
    const told = missed && explainLeftOut(missed);
    if (told) throw new CrashtestError('bad-requirement', `${told.problem}.`, { next: told.next });
    throw new CrashtestError('bad-requirement', `${path} is ${files.has(path) ? 'empty' : `not a file of ${name}`}.`, {
      next: "Give --require a text file's path within the skill's folder.",
    });
  });
}

/** The facts of each recording, in the order given. */
async function deriveAll(
  found: readonly Found[],
  guides: readonly Guide[] | undefined,
  jobs: number | undefined,
  onProgress: (done: number, total: number) => void,
): Promise<Derived[]> {
  const bytes = found.reduce((sum, each) => sum + each.bytes, 0);
  const usual = Math.min(availableParallelism(), MAX_THREADS, Math.ceil(bytes / BYTES_PER_THREAD));
  const threads = Math.min(jobs ?? usual, found.length);
  // The largest go first, so that none is left to run alone at the end.
  const waiting = [...found.entries()].sort((a, b) => a[1].bytes - b[1].bytes);
  const results: Derived[] = [];
  let done = 0;
  const drain = async (derive: (file: Found) => Promise<Derived>): Promise<void> => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      results[next[0]] = await derive(next[1]);
      onProgress(++done, found.length);
    }
  };
  if (threads <= 1) return drain(async (file) => tryDeriveFacts(file, guides)).then(() => results);

  const script = join(packageRoot(), 'dist/bin/audit-worker.js');
  const workers = Array.from({ length: threads }, () => new Worker(script, { workerData: guides }));
  const askOf = (worker: Worker) => async (file: Found) => {
    worker.postMessage(file);
    return (await once(worker, 'message'))[0] as Derived;
  };
  try {
    await Promise.all(workers.map((worker) => drain(askOf(worker))));
    return results;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
