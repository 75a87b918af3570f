import { BoundedOutput } from '../../system/output.ts';
import type { AgentEvent, StepStarted } from '../events.ts';

/** What the plugin sends. */
export interface Notice {
  type?: 'prompt' | 'before' | 'after' | 'failed';
  tool?: string;
  sessionID?: string;
  callID?: string;
  args?: Record<string, unknown> | null;
  output?: string;
  exit?: number | null;
}

/** The skill under test. `entry` is the end of its path, which is the same inside a sandbox and outside. */
export interface Subject {
  name: string;
  entry: string;
}

interface Call {
  /** Some servers repeat a call's id, so this is not unique. */
  id: string;
  step: string;
  kind: StepStarted['kind'];
  command: string;
  loadsSkill: boolean;
  ended: boolean;
}

const MAX_OUTPUT_BYTES = 16_000;

/** A sub-agent's own calls reach the hooks one by one, so `task` itself changes nothing. */
const HARMLESS_TOOL = /^(read|glob|grep|skill|task|todowrite|webfetch|websearch|question|invalid)$/;
const EDIT_TOOL = /^(edit|write|apply_patch)$/;
const DENIAL = /^The user (has specified a rule|rejected permission)/;

export function callId({ sessionID, callID }: Pick<Notice, 'sessionID' | 'callID'>): string {
  return `${sessionID} ${callID}`;
}

/** Turns the plugin's notices into step events. */
export class Hooks {
  skillLoaded = false;
  /** The first command or edit that OpenCode's permission rules stopped. */
  denied: string | undefined;
  private readonly subject: Subject | undefined;
  private readonly calls: Call[] = [];
  private gap = false;

  constructor(subject: Subject | undefined) {
    this.subject = subject;
  }

  read(notice: Notice): AgentEvent[] {
    if (notice.type === 'before') return [this.start(notice)];
    const call = this.calls.findLast(({ id, ended }) => !ended && id === callId(notice));
    // A call can fail before it starts, for example when the reply is cut off.
    if (!call && notice.type !== 'failed') this.gap = true;
    if (!call) return [];
    call.ended = true;
    const { step, kind } = call;
    const ended = { type: 'step-ended', step, output: shorten(notice.output) } as const;
    if (notice.type === 'after') {
      this.skillLoaded ||= call.loadsSkill;
      return [{ ...ended, exitCode: notice.exit ?? undefined }];
    }
    if (!DENIAL.test(notice.output ?? '')) return [kind === 'shell' ? ended : { ...ended, exitCode: 1 }];
    if (kind === 'shell' || kind === 'edit') this.denied ??= call.command;
    return [ended, { type: 'step-result', step, refused: true }];
  }

  /** Whether every notice made sense, and each of the calls that OpenCode says it completed was announced. */
  cover(completed: readonly string[]): boolean {
    return !this.gap && completed.every((id) => this.calls.some((call) => call.id === id));
  }

  private start(notice: Notice): StepStarted {
    const { tool = 'unknown' } = notice;
    const text = (name: string): string => (typeof notice.args?.[name] === 'string' ? notice.args[name] : '');
    const kind = kindOf(tool);
    const patched = [...text('patchText').matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, path]) => path);
    const about = [tool, ...['filePath', 'name', 'pattern', 'url', 'tool'].map(text), ...patched];
    const command = kind === 'shell' ? text('command') : about.filter(Boolean).join(' ');
    // A tool that is denied outright is not offered, and OpenCode hands calls for it to `invalid`.
    if (tool === 'invalid' && text('tool') === 'bash' && /unavailable tool/.test(text('error'))) this.denied ??= 'bash';
    const { name, entry } = this.subject ?? {};
    const loadsSkill =
      (tool === 'skill' && text('name') === name) || (tool === 'read' && !!entry && text('filePath').endsWith(entry));
    const step = String(this.calls.length + 1);
    this.calls.push({ id: callId(notice), step, kind, command, loadsSkill, ended: false });
    return { type: 'step-started', step, kind, command };
  }
}

function kindOf(tool: string): Call['kind'] {
  if (tool === 'bash') return 'shell';
  if (EDIT_TOOL.test(tool)) return 'edit';
  return HARMLESS_TOOL.test(tool) ? 'read' : 'other';
}

function shorten(output: string | undefined): string | undefined {
  if (typeof output !== 'string') return undefined;
  const kept = new BoundedOutput(MAX_OUTPUT_BYTES);
  kept.push(Buffer.from(output));
  return kept.bytes().toString();
}
