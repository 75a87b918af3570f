import { basename, dirname, resolve } from 'node:path';
import { freeze, type Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath } from '../../system/files.ts';
import { tryGit } from '../../system/git.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import type { SealedCase } from './case.ts';

/** A shorter string, such as the id `a`, gives a case away only as a whole word. */
const DISTINCTIVE = 8;

/** Refuses a command line or variables that would tell the subject about a case. */
export function refuseLeaks(given: readonly string[], cases: readonly SealedCase[]): void {
  const texts = given.flatMap((text) => [text, ...simpleCommands(text).flat()]);
  const words = new Set(texts.flatMap((text) => [text, ...text.split(/[\s='"]+/)]));
  const leaked = cases.find(({ content }) =>
    stringsIn(content).some((secret) =>
      secret.length < DISTINCTIVE ? words.has(secret) : texts.some((text) => text.includes(secret)),
    ),
  );
  if (!leaked) return;
  throw new CrashtestError('not-blind', "The agent's command line or variables hold a string from this case.", {
    file: leaked.file,
    next: 'Take it out: the agent gets the prompt on stdin, and must see nothing else.',
  });
}

function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value.trim()] : Object.values(value as object).flatMap(stringsIn);
}

export function refuseResuming(command: string): void {
  const flag = findResumeFlag(command);
  if (!flag) return;
  throw new CrashtestError('not-fresh', `The agent's command line has ${flag}, which reuses a session.`, {
    next: 'Take it out: each trial needs a new one.',
  });
}

function findResumeFlag(script: string): string | undefined {
  for (const words of simpleCommands(script)) {
    const after = (program: string): string[] => {
      const at = words.findIndex((word) => basename(word).replace(/\.(exe|cmd|js)$/, '') === program);
      return at === -1 ? [] : words.slice(at + 1);
    };
    const found =
      words.map((word) => /^--(resume|continue|session-id)(?==|$)/.exec(word)?.[0]).find(Boolean) ??
      after('claude')
        .find((word) => /^-p?[rc]p?$|^-[rc]=/.test(word))
        ?.slice(0, 3) ??
      after('codex').find((word) => word === 'resume' || word === 'fork') ??
      // The script of an inner `sh -c`.
      words
        .filter((word, at) => /^-\w*c$/.test(words[at - 1] ?? '') && word.length < script.length)
        .map(findResumeFlag)
        .find(Boolean);
    if (found) return found;
  }
  return undefined;
}

/** Wherever the subject could read a case: its file, the folder that was given, and its repository's history. */
export async function findCasePaths(path: string, cases: readonly SealedCase[]): Promise<string[]> {
  const files = cases.map(({ file }) => realPath(file) ?? resolve(file));
  const histories: string[] = [];
  for (const folder of new Set(files.map(dirname))) histories.push(...(await findGitFolder(folder)));
  return [realPath(path) ?? resolve(path), ...files, ...histories];
}

async function findGitFolder(folder: string): Promise<string[]> {
  const { exitCode, stdout } = await tryGit(['rev-parse', '--git-common-dir'], { cwd: folder });
  return exitCode === 0 ? [resolve(folder, stdout.toString().replace(/\n$/, ''))] : [];
}

/** A case may be kept inside the skill that it tests. */
export function withoutCases(skill: Skill, cases: readonly SealedCase[]): Skill {
  const files = skill.snapshot.files.filter(({ hash }) => !cases.some(({ label }) => label.suiteDigest === hash));
  return { ...skill, snapshot: freeze(files) };
}
