import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { decodeText } from '../../evidence/text.ts';
import { type Skill, writeSnapshot } from '../../skills/skill.ts';
import { attempt } from '../../system/errors.ts';
import { realPath, statOf } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import { readWithin } from '../../system/read-within.ts';
import type { Assignment } from '../agent.ts';
import { mountSkill, putInHome } from '../cli/home.ts';
import type { Launcher } from '../cli/install.ts';
import { mountBeside } from '../cli/siblings.ts';
import { textIn } from '../json.ts';
import { isWithheld, NEVER_ARRIVED, readBody, readEntry } from '../loading/entry.ts';
import type { FiredHooks } from '../loading/fired-hooks.ts';
import { isInPlugin, listCommandParts } from '../loading/support.ts';
import { promptOf, stageSkill } from '../prompt.ts';
import { holdsText } from '../skill-reading.ts';
import type { Hooks } from './hooks.ts';
import { FOLDER } from './settings.ts';

const SKILLS = '.agents/skills';

const PROJECT_FILE = 'GEMINI.md';

const NEVER_STARTED = 'The model was asked to use it, but never activated it. Run again, or try another --model.';

/** An instruction in its place. */
export interface Loading {
  stdin: string;
  flags?: string[];
  /** Hooks under test that go in its settings. */
  hooks?: Record<string, unknown>;
  /** The proof of loading is in what the model is sent. */
  readsRequests?: boolean;
  /** It has commands that run while it loads, which are no tool calls. */
  runsUnseen?: boolean;
  /** Why it was not tested, if it wasn't. */
  explainMiss(hooks: Hooks): string | undefined;
}

/** Puts an instruction outside the workspace, where Gemini CLI finds it. `name` is what it calls a skill. */
export function load(assignment: Assignment, launcher: Launcher, fired: FiredHooks, name = ''): Loading {
  const { machine, skill } = assignment;
  const stdin = promptOf(assignment);
  if (!skill) return { stdin, explainMiss: () => undefined };
  const requireStart = (noun: string, called: string): Loading => ({
    stdin: promptOf(assignment, `Use the ${called} ${noun}.`),
    explainMiss: ({ activated }) => (activated.has(called.toLowerCase()) ? undefined : NEVER_STARTED),
  });
  if (skill.kind === 'skill') {
    mountSkill(machine, launcher, SKILLS, skill);
    return requireStart('skill', name);
  }
  const root = stageSkill(machine, skill);
  mountBeside(machine, launcher, SKILLS, skill);
  switch (skill.kind) {
    case 'command':
      return loadCommand(assignment, skill);
    case 'subagent':
      putInHome(machine, `${FOLDER}/agents/${posix.basename(skill.entry)}`, readEntry(skill));
      return requireStart('sub-agent', skill.name);
    case 'hook': {
      const [hooks, explainMiss] = [fired.watchFile(skill), (): string | undefined => fired.explainIdle()];
      if (!isInPlugin(skill)) return { stdin, hooks, explainMiss };
      installExtension(assignment, skill, hooks);
      return { stdin, explainMiss };
    }
    default: {
      const flags = [`--include-directories=${posix.join(root, posix.dirname(skill.entry))}`];
      return { stdin, flags, ...requireText(readBody(skill)) };
    }
  }
}

/** Activating a skill opens its folder to the file tools, which a resumed session forgets. */
export function listResumeFlags({ machine }: Assignment, { activated }: Hooks, session: string | undefined): string[] {
  const skills = machine.path('home', SKILLS);
  const wasOpened = activated.size > 0 && statOf(skills) !== undefined;
  return [`--resume=${session}`, ...(wasOpened ? [`--include-directories=${machine.seen(skills)}`] : [])];
}

function requireText(text: string): Pick<Loading, 'readsRequests' | 'explainMiss'> {
  return { readsRequests: true, explainMiss: ({ sent }) => (holdsText(sent, text) ? undefined : NEVER_ARRIVED) };
}

/** All that follows a command's name is its arguments, so the task goes at the end of its prompt. */
function loadCommand(assignment: Assignment, skill: Skill): Loading {
  const { machine, args } = assignment;
  const own = listCommandParts(skill);
  // The repository's command of the same name would win.
  const isTaken = statOf(join(machine.workspace, FOLDER, 'commands', `${own.join('/')}.toml`)) !== undefined;
  const parts = isTaken ? ['my', ...own] : own;
  const fields = attempt(() => parse(decodeText(readEntry(skill))));
  const prompt = textIn(fields?.prompt);
  const task = promptOf(assignment).replace(/(?<=[!@])(?=\{)|(?<=\{)(?=\{args)/g, ' ');
  const text = prompt ? stringify({ ...fields, prompt: `${prompt}\n\n${task}` }) : readEntry(skill);
  putInHome(machine, `${FOLDER}/commands/${parts.join('/')}.toml`, text);
  const stdin = [`/${parts.map((part) => part.replace(/[^\w.-]/g, '_')).join(':')}`, args].filter(Boolean).join(' ');
  return { stdin, runsUnseen: prompt.includes('!{'), ...requireText(task) };
}

function installExtension({ machine }: Assignment, skill: Skill, hooks: object): void {
  const name = skill.folder.replace(/[^a-z0-9]+/gi, '-');
  const folder = `${FOLDER}/extensions/${name}`;
  writeSnapshot(skill.snapshot, machine.path('home', folder));
  putInHome(machine, `${folder}/gemini-extension.json`, JSON.stringify({ name, version: '1.0.0' }));
  putInHome(machine, `${folder}/hooks/hooks.json`, JSON.stringify({ hooks }));
}

export const withholdsProjectFile = (assignment: Assignment): boolean => isWithheld(assignment, PROJECT_FILE);

/**
 * No setting keeps the repository's GEMINI.md out, so a withheld one is empty while Gemini CLI reads it. What this
 * gives puts it back, once, and must be called before the first frame.
 */
export function blankProjectFile(assignment: Assignment): () => void {
  const { workspace } = assignment.machine;
  const path = withholdsProjectFile(assignment) && realPath(join(workspace, PROJECT_FILE));
  let bytes = path && isInside(workspace, path) ? readWithin(workspace, relative(workspace, path)) : undefined;
  if (!path || !bytes) return () => {};
  const { atime, mtime } = statSync(path);
  // In place, since it is by the inode that Gemini CLI knows not to load the file later.
  writeFileSync(path, '');
  return () => {
    if (!bytes) return;
    writeFileSync(path, bytes);
    utimesSync(path, atime, mtime);
    bytes = undefined;
  };
}
