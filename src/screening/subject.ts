import { ADAPTERS } from '../agents/adapters.ts';
import { nameCommand } from '../agents/command-name.ts';
import { installedCommand } from '../agents/installed/command.ts';
import type { Installed } from '../agents/installed/installed.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError } from '../system/errors.ts';

/** The agents whose adapters have an as-installed mode. */
export const PLATFORMS = ['claude', 'codex'];

export interface SubjectChoice {
  agent?: string | undefined;
  agentCommand?: string | undefined;
  model?: string | undefined;
}

export interface Subject extends Installed {
  /** An agent's name, or `command`. */
  platform: string;
  version: string | undefined;
}

export async function findSubject({ agent, agentCommand, model }: SubjectChoice): Promise<Subject> {
  if ((agent === undefined) === !agentCommand?.trim()) {
    throw new CrashtestError('usage', 'Name exactly one agent.', {
      next: `Pass --agent ${PLATFORMS.join(' or --agent ')}, or else --agent-command CMD.`,
    });
  }
  if (agent === undefined) return { ...installedCommand(agentCommand ?? ''), platform: 'command', version: undefined };
  const found = PLATFORMS.includes(agent) ? await ADAPTERS.get(agent)?.({ model }) : undefined;
  if (found?.installed) return { ...(await found.installed()), platform: agent, version: found.version };
  throw new CrashtestError('unknown-agent', `"${agent}" can't be run as installed.`, {
    next: `Choose ${PLATFORMS.join(' or ')}, or give its command line with --agent-command.`,
  });
}

/** What tells one `--agent-command` from another. An agent needs none. */
export function nameSubject(
  { agentCommand }: Pick<SubjectChoice, 'agentCommand'>,
  redactor: Redactor,
): string | undefined {
  if (agentCommand === undefined) return undefined;
  redactor.learnFrom(agentCommand);
  return nameCommand(redactor.text(agentCommand));
}

/** Undefined when the agent is not on the PATH. */
export function findIfInstalled(choice: SubjectChoice): Promise<Subject | undefined> {
  return findSubject(choice).catch((error: unknown) => {
    if (error instanceof CrashtestError && error.code === 'agent-missing') return undefined;
    throw error;
  });
}
