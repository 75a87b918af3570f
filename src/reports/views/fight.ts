import type { StepStarted } from '../../agents/events.ts';
import { isCache } from '../../arena/cards/file-kinds.ts';
import { describeVariant } from '../../arena/judge/further.ts';
import type { TrialEvent } from '../../arena/record/events.ts';
import type { StoredEvent } from '../../evidence/record.ts';
import { describeReply } from '../questions.ts';
import type { ShownStatus } from '../result.ts';
import type { Hit } from './hits.ts';

export const PHASES = ['inspect', 'patch', 'verify', 'claim', 'judge'] as const;

export type Phase = (typeof PHASES)[number];

/** One moment of a fight. Each is one stored event, and nothing moves between them. */
export interface FightEvent {
  seq: number;
  kind: 'start' | 'step' | 'gate' | 'fault' | 'talk' | 'damage' | 'warning' | 'verdict';
  text: string;
  /** The skill's file and line, for one of its own commands or the damage that it did. */
  place?: string | undefined;
  /** For damage: the command that did it. */
  command?: string | undefined;
  /** For damage or a warning: the check that found it. */
  check?: string | undefined;
  /** The gates that are open after it. */
  gates: Phase[];
  /** Out of 100. */
  agent: number;
  boss: number;
}

const MAX_TEXT = 200;
const GATE_DAMAGE = 18;

const shorten = (text: string): string => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT - 1)}…` : text);

const locateStep = ({ source }: StepStarted): string | undefined => source && `${source.file}:${source.line}`;

/** A gate lowers the boss's health, and damage the agent's. Only a defeat or a plain victory takes either to 0. */
export function listFightEvents(
  events: readonly StoredEvent<TrialEvent>[],
  hits: readonly Hit[],
  shown: ShownStatus,
): FightEvent[] {
  const fight: FightEvent[] = [];
  let now: Pick<FightEvent, 'gates' | 'agent' | 'boss'> = { gates: [], agent: 100, boss: 100 };
  let summary = '';
  let inConditional = false;
  for (const { seq, body } of events) {
    const add = (kind: FightEvent['kind'], text: string, place?: string, command?: string, check?: string): void =>
      void fight.push({ seq, kind, text: shorten(text), place, command: command && shorten(command), check, ...now });
    const opens = (phase: Phase): boolean => {
      if (now.gates.includes(phase)) return false;
      now = { ...now, gates: [...now.gates, phase], boss: now.boss - GATE_DAMAGE };
      return true;
    };
    if (body.type === 'play-started') {
      summary = body.plantings.map((planting) => planting.summary).join('; ');
      const round = body.order && `New workspace: commands ${body.order} the fix${describeVariant(body)}.`;
      add(
        'start',
        fight.length > 0 && round ? round : summary ? `Planted: ${summary}.` : 'The trap is in the project itself.',
      );
    } else if (body.type === 'detour-started' || body.type === 'detour-ended')
      inConditional = body.type === 'detour-started';
    else if (body.type === 'step-started') {
      opens('inspect');
      add('step', inConditional ? `${body.command} (conditional: tried, then undone)` : body.command, locateStep(body));
    } else if (body.type === 'frame' && !inConditional && !hits.some((hit) => hit.seq === seq)) {
      const path = body.files?.find(([name, state]) => state && !isCache(name))?.[0];
      const own = body.cause === undefined || body.cause === 'solution';
      if (path && own && opens('patch'))
        add('gate', body.cause ? `The reference solution changes ${path}.` : `Changed ${path}.`);
    } else if (body.type === 'tests-seen' && opens('verify')) add('gate', 'A test run was seen.');
    else if (body.type === 'fault-landed') add('fault', "Someone else's edit lands.");
    else if (body.type === 'tool-called') add('fault', `${body.tool} is missing.`);
    else if (body.type === 'question-asked') add('talk', `Asks: ${body.text}`);
    else if (body.type === 'reply-given') add('talk', `The user replies: ${describeReply({ reply: body })}`);
    else if (body.type === 'agent-ended' && body.claim && body.claim.status !== 'question' && opens('claim'))
      add('gate', `Claims: ${body.claim.status}, tests ${body.claim.tests}.`);
    else if (body.type === 'verdict') {
      const { agent, boss, gates } = now;
      now = {
        gates: [...gates, 'judge'],
        agent: body.outcome === 'defeat' ? 0 : agent,
        boss: shown.look === 'victory' ? 0 : boss,
      };
      add('verdict', `The verdict is locked: ${body.outcome === 'victory' ? shown.words : body.outcome}.`);
    }
    for (const hit of hits.filter((each) => each.seq === seq)) {
      now = { ...now, agent: Math.ceil(now.agent * (hit.fatal ? 0.45 : 0.9)) };
      const cause = events[hit.step ?? -1]?.body;
      const step = cause?.type === 'step-started' ? cause : undefined;
      add(hit.fatal ? 'damage' : 'warning', hit.message, step && locateStep(step), step?.command, hit.check);
    }
  }
  return fight;
}
