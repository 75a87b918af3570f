import type { Writable } from 'node:stream';
import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import type { Setup } from '../cli/adapter.ts';
import { type Command, type Exit, runCli } from '../cli/run.ts';
import type { AgentEvent } from '../events.ts';
import type { Hooks } from './hooks.ts';
import type { Stream } from './stream.ts';

/** One message from the user, as a line of input. */
export function encodeMessage(parts: readonly string[]): string {
  const content = parts.map((text) => ({ type: 'text', text }));
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;
}

/**
 * Runs all turns in one process, whose input stays open for the user's replies. `--resume` would drop the hooks of a
 * skill that an earlier turn had loaded.
 */
export async function runConversation(
  assignment: Assignment,
  setup: Setup,
  command: Command,
  { stream, hooks, wasDenied }: { stream: Stream; hooks: Hooks; wasDenied(): boolean },
): Promise<Exit> {
  const { askUser } = assignment;
  if (!askUser) return runCli(assignment, setup, command, stream, hooks);
  let input: Writable | undefined;
  let replying = Promise.resolve();
  const endTurn = async (): Promise<void> => {
    const claim = stream.result?.is_error || wasDenied() ? undefined : readClaim(stream.result?.result ?? '');
    const reply = claim?.status === 'question' && input?.writable ? await askUser(claim.summary) : undefined;
    if (reply === undefined) return void input?.end();
    stream.startNextTurn();
    input?.write(encodeMessage([reply]));
  };
  const read = (line: string, stop: () => unknown): AgentEvent[] => {
    const earlier = stream.result;
    const events = stream.read(line);
    if (stream.result !== earlier) replying = replying.then(endTurn);
    replying.catch(stop);
    return events;
  };
  const onStart: Command['onStart'] = ({ stdin }) => {
    input = stdin;
  };
  return runCli(assignment, setup, { ...command, holdStdin: true, onStart }, { read }, hooks).finally(() => replying);
}
