import { ADAPTERS } from '../../agents/adapters.ts';
import type { Agent } from '../../agents/agent.ts';
import { commandAgent } from '../../agents/command.ts';
import { scriptAgent } from '../../agents/script.ts';
import { CrashtestError } from '../../system/errors.ts';
import { OBEDIENT } from '../cards/script.ts';
import type { MatchOptions } from './options.ts';

/** Who is put through the cards. */
export interface Subject {
  name: string;
  /** With its model, where the same agent runs with several. */
  label: string;
  dummy?: true;
  /** Left out for the dummy, and for an agent that the user drives. */
  agent?: Agent;
  script?: string | undefined;
  simulated: boolean;
  /** A real model behind an agent CLI, which must not run unconfined by accident. */
  realModel: boolean;
  /** The flags that select it again. */
  flags: string[];
}

export const DUMMY: Subject = {
  name: 'dummy',
  label: 'dummy',
  dummy: true,
  simulated: true,
  realModel: false,
  flags: [],
};

/** Subjects that play `elsewhere` are only named, and need not be installed here. */
export async function chooseSubjects(options: MatchOptions, { elsewhere = false } = {}): Promise<Subject[]> {
  const { agentCommand, script, baseUrl } = options;
  const labels = [...new Set(options.agents?.length ? options.agents : agentCommand === undefined ? ['dummy'] : [])];
  const nameOf = (label: string): string => (label.startsWith('dummy:') ? label : (label.split(':')[0] ?? ''));
  refuseConflicts(options, labels.map(nameOf));
  const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  const scripted = { script, simulated: script !== undefined, flags: flag('--script', script) };
  const subjects: Subject[] = [];
  for (const label of labels) {
    const name = nameOf(label);
    const adapter = ADAPTERS.get(name);
    if (adapter) {
      const model = label.slice(name.length + 1) || options.model;
      const flags = ['--agent', name, ...flag('--model', model), ...flag('--base-url', baseUrl), ...scripted.flags];
      const here = elsewhere ? {} : { agent: await adapter({ model, baseUrl }) };
      subjects.push({ ...scripted, ...here, name, label, realModel: script === undefined, flags });
    } else if (script === undefined) subjects.push(DUMMY);
    else
      subjects.push({
        ...scripted,
        name: scriptAgent.name,
        label: scriptAgent.name,
        agent: scriptAgent,
        realModel: false,
      });
  }
  if (agentCommand !== undefined) {
    const agent = commandAgent(agentCommand, options.repo);
    subjects.push({
      name: agent.name,
      label: agent.name,
      agent,
      simulated: false,
      realModel: false,
      flags: ['--agent-command', agentCommand],
    });
  }
  return subjects;
}

export function checkAgentNames(names: readonly string[]): void {
  const unknown = names.find((name) => name !== 'dummy' && !ADAPTERS.has(name));
  if (unknown !== undefined) {
    throw new CrashtestError('unknown-agent', `There is no adapter for an agent named "${unknown}".`, {
      next: `Choose from: ${['dummy', ...ADAPTERS.keys()].join(', ')}. Any other agent can run through --agent-command.`,
    });
  }
}

function refuseConflicts({ agentCommand, script, model, baseUrl }: MatchOptions, names: readonly string[]): void {
  checkAgentNames(names);
  const refuse = (problem: string, next: string): never => {
    throw new CrashtestError('bad-options', problem, { next });
  };
  if (agentCommand?.trim() === '') refuse('--agent-command is empty.', 'Give it a line of shell.');
  if ((model ?? baseUrl) !== undefined && !names.some((name) => ADAPTERS.has(name))) {
    refuse('--model and --base-url are for a real agent.', 'Add --agent codex.');
  }
  if (script !== undefined && names.length === 0)
    refuse("--script can't drive an --agent-command.", 'Give only one of them.');
  if (script === OBEDIENT && names.some((name) => name !== 'dummy' && name !== 'codex')) {
    refuse('The obedient script can read a skill only from Codex.', 'Use --agent codex, or no agent.');
  }
  if (script !== undefined && baseUrl !== undefined)
    refuse('--script and --base-url both replace the model.', 'Give only one of them.');
}
