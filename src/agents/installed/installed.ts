import type { Env } from '../../system/process.ts';
import { textIn } from '../json.ts';
import type { StoredLogin } from '../logins/stored.ts';

/** What an agent's own output shows it doing, in order. Loading a skill is not a `tool` call. */
export type TraceEvent =
  | { type: 'hook'; name: string; outcome: 'ok' | 'failed' | 'blocked' }
  | { type: 'skill'; name: string }
  | { type: 'tool' }
  | { type: 'denial' };

/** A call of a tool, with its result. */
export interface ToolCall {
  command?: string | undefined;
  /** What a tool for reading files was given. */
  file?: string | undefined;
  succeeded: boolean;
  output?: string | undefined;
}

/** It holds the agent's words, so it is for memory only. */
export interface Trace {
  /** Left out when the output is plain text, which shows no events. */
  events?: TraceEvent[] | undefined;
  calls?: ToolCall[] | undefined;
  finalMessage: string;
  /** The agent itself says that the run failed, or never said that it ended. */
  errored: boolean;
  /** What the runtime printed, apart from the prompt and the model's messages. */
  diagnostics: string[];
}

export interface Output {
  stdout: string;
  stderr: string;
  /** Given so that an echo of it is not taken for the runtime's own words. */
  prompt: string;
}

/** A file or folder that shapes how the agent behaves. */
export interface Part {
  name: string;
  path: string;
  /** What to hash in place of a file's bytes, when the agent also keeps its own notes in it. */
  essence?: unknown;
}

/** An agent as its user has set it up: their home, settings, hooks, skills and login. */
export interface Installed {
  program: string;
  /** Starts a new session that is not saved, and reads the prompt from stdin. */
  args: string[];
  /** Its own variables, for a run whose temporary folder is `tmp`. */
  env(tmp: string): Env;
  /** What it needs to read in order to start. */
  expose: string[];
  /** Where it keeps its state and its login. */
  writable: string[];
  login?: StoredLogin | undefined;
  /** Names the folder with a copy of that login. Without one, `env` must keep the agent from refreshing it. */
  loginFolderVariable?: string;
  /** It runs commands in a sandbox of its own. */
  nests?: boolean;
  /** Its model's servers. */
  endpoints: string[];
  secrets: string[];
  parts: Part[];
  /** The hook events that its settings promise in every session. */
  promisedHooks: string[];
  read(output: Output): Trace;
}

const EVERY_SESSION = ['SessionStart', 'UserPromptSubmit', 'Stop'];

/** Claude Code and Codex list hooks in the same shape. The lists come from users' files, so they may be anything. */
export function promisedIn(...tables: unknown[]): string[] {
  const fires = (event: string, group: { matcher?: unknown; hooks?: unknown } | null): boolean =>
    Array.isArray(group?.hooks) &&
    group.hooks.some((hook) => !hook?.async) &&
    (event !== 'SessionStart' || /^\.?\*?$|startup/.test(String(group.matcher ?? '')));
  return EVERY_SESSION.filter((event) =>
    tables.some((table) => {
      const groups = (table as Record<string, unknown> | null | undefined)?.[event];
      return Array.isArray(groups) && groups.some((group) => fires(event, group));
    }),
  );
}

/** The skills whose entry file a command or a path names. */
export function skillsNamedIn(text: string): string[] {
  return [...text.matchAll(/([^/\s'"]+)\/SKILL\.md\b/g)].map(([, name = '']) => name);
}

/** The file that a call reads, if its tool is for that, as `Read` and an MCP server's `read_file` are. */
export function findFileRead(tool: unknown, input: unknown): string | undefined {
  const { file_path, path } = (input ?? {}) as Record<string, unknown>;
  return /(^|_)(read|view)(_|$)/i.test(textIn(tool)) ? textIn(file_path ?? path) : undefined;
}

/** A result is text, or blocks that hold text. */
export function textOfResult(content: unknown): string | undefined {
  if (Array.isArray(content)) return content.map((block) => textIn(block?.text)).join('\n');
  return typeof content === 'string' ? content : undefined;
}
