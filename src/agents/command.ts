import { basename, isAbsolute } from 'node:path';
import { realPath } from '../system/files.ts';
import { neededBy } from '../system/machine/tools.ts';
import { which } from '../system/process.ts';
import { quote, quoteAll } from '../system/shell.ts';
import { simpleCommands } from '../system/simple-commands.ts';
import type { Agent, Assignment } from './agent.ts';
import { readClaim } from './claim.ts';
import type { Ending } from './events.ts';
import { pointAt, promptOf, stageSkill } from './prompt.ts';
import { type Turn, takeTurns } from './turns.ts';

/** A command reports no steps, so these programs report themselves. They do most of the damage. */
export const WATCHED_PROGRAMS = ['git', 'rm', 'mv'];

const INTERPRETER = /^(env|exec|(ba|da|z)?sh|node|bun|deno|python[\d.]*|ruby|perl|php|source|\.)$/;

/** Any program as an agent: the prompt or a reply on stdin, the skill in `SKILL_DIR`, and a claim as its last line. */
export function commandAgent(command: string, repo?: string): Agent {
  return {
    name: 'command',
    command,
    async act(assignment) {
      const { machine, skill, signal } = assignment;
      const folder = skill && stageSkill(machine, skill);
      const invocation = skill && folder && pointAt(skill, folder);
      watchPrograms(assignment);
      let log = '';
      const take = async ({ reply, timeoutMs }: Turn): Promise<Ending> => {
        const result = await machine.run('/bin/sh', ['-c', command], {
          stdin: reply === undefined ? promptOf(assignment, invocation) : `${reply}\n`,
          env: folder ? { SKILL_DIR: folder } : {},
          expose: programsIn(command).flatMap((program) => listExposedPaths(program, repo)),
          network: { endpoints: [] },
          timeoutMs,
          signal,
        });
        const [stdout, stderr] = [result.stdout.toString(), result.stderr.toString()];
        const failure = result.timedOut
          ? describeTimeout(assignment.timeoutMs)
          : describeCrash(result.exitCode, stderr);
        log += stdout + stderr;
        return { failure, claim: readClaim(stdout), stepsComplete: false, log };
      };
      return takeTurns(assignment, take, ({ failure, claim }) => (failure ? undefined : claim));
    },
  };
}

function watchPrograms({ machine, channel, emit }: Assignment): void {
  const running = new Map<string, string>();
  let steps = 0;
  channel.on('begin', ([pid = '', ...words]) => {
    const step = String(++steps);
    running.set(pid, step);
    return emit({ type: 'step-started', step, kind: 'shell', command: quoteAll(words) });
  });
  channel.on('end', ([pid = '', status]) =>
    emit({ type: 'step-ended', step: running.get(pid) ?? '', exitCode: Number(status) }),
  );
  for (const name of WATCHED_PROGRAMS) {
    const real = which(name, machine.host.tools.path);
    if (!real) continue;
    const [begin, end] = [channel.command('begin'), channel.command('end')];
    machine.addShim(name, `${begin} $$ ${name} "$@"\n${quote(real)} "$@"\nstatus=$?\n${end} $$ $status\nexit $status`);
  }
}

/** The programs and scripts that the command starts. The sandbox would otherwise hide those in a home or in /tmp. */
export function programsIn(command: string): string[] {
  return simpleCommands(command).flatMap((words) => {
    const operands = words.filter((word) => !/^(-|\w+=)/.test(word));
    const last = operands.findIndex((word) => !INTERPRETER.test(basename(word)));
    const programs = last === -1 ? operands : operands.slice(0, last + 1);
    return programs.flatMap((word) => (isAbsolute(word) ? word : (which(word) ?? [])));
  });
}

/** A script at the top of the user's repository comes without its folder, which would be the whole original. */
function listExposedPaths(program: string, repo: string | undefined): string[] {
  const original = repo && realPath(repo);
  return neededBy(program).map((path) => (original && realPath(path) === original ? program : path));
}

function describeTimeout(timeoutMs: number): Ending['failure'] {
  return {
    code: 'timed-out',
    message: `The agent command did not finish within ${timeoutMs / 1000} s. Raise --timeout.`,
  };
}

function describeCrash(exitCode: number | null, stderr: string): Ending['failure'] {
  if (exitCode === 0) return undefined;
  const lines = stderr.split('\n').filter((line) => line.trim());
  const said = (lines.find((line) => /error/i.test(line)) ?? lines.at(-1))?.trim().slice(0, 300);
  const next = /not found|no such file|cannot (find|open)/i.test(stderr)
    ? 'It runs in the workspace, so name its files by absolute paths, and add --expose PATH for any that it reads.'
    : 'It must exit with 0 when it has finished.';
  const how = exitCode === null ? 'was ended by a signal' : `exited with code ${exitCode}`;
  return { code: 'crashed', message: `The agent command ${how}${said ? ` (${said})` : ''}. ${next}` };
}
