import { nameCommand } from '../../../agents/command-name.ts';
import type { Rematch, TrialOpened, Waiver } from '../../../arena/record/events.ts';
import type { Store } from '../../../evidence/store.ts';
import type { Named } from '../../../skills/kinds/wording.ts';
import { grouped } from '../../../stats/grouped.ts';
import type { Row } from './rows.ts';
import { describeWaivers, type Flag, listApplying, listSettings, type Project, readFlags } from './settings.ts';

/** A trial of the skill that is shown, or a baseline, with all that could have changed its verdict. */
export interface Entry extends Row, Pick<TrialOpened, 'agent' | 'simulated' | 'seed'> {
  card: string;
  cardHash: string;
  /** The name of its column. */
  player: string;
  /** With the waivers that applied to this trial. */
  settings: string[];
  /** With the waivers for any card, so that one run is one row of the trend. */
  runSettings: string[];
  rematch: Rematch | null;
  /** Set for a trial of a `confirm`, which may play a card in two orders. */
  order: string | null;
  confirms: boolean;
}

const PATHS = [
  ...['card.id', 'card.hash', 'seed', 'agent', 'simulated', 'judged', 'sandbox', 'waivers', 'reproduce'],
  ...['rematch', 'confirming.order', 'skill.beside.hash'],
].map((path) => `$.${path}`);

type Values = [
  card: string,
  cardHash: string,
  seed: number,
  agent: TrialOpened['agent'] | null,
  simulated: boolean,
  judged: TrialOpened['judged'],
  sandbox: TrialOpened['sandbox'],
  waivers: Waiver[] | null,
  reproduce: string | null,
  rematch: Rematch | null,
  order: string | null,
  beside: string | null,
];

const SANDBOXES = { bubblewrap: 'in bubblewrap', seatbelt: 'in Seatbelt', none: 'no sandbox' };

/** Reads the rest of some rows' openings. The settings are those that `skill` had, or would have had. */
export function readEntries(store: Store, rows: readonly Row[], skill: Named): Entry[] {
  const ids = rows.map(({ id }) => id);
  const opened = store.feed.openingValues<Values>(ids, PATHS);
  const matches = [...new Set(rows.flatMap(({ parent }) => parent ?? []))];
  const projects = store.feed.openingValues<[Project | null]>(matches, ['$.project', '$.type']);
  const real = ids.filter((id) => opened.get(id)?.[4] === false);
  const models = new Map(store.feed.eventValues<string>(real, 'agent-ended', '$.model'));
  const [parse, name] = [remember(readFlags), remember(nameCommand)];
  const traits = new Map<Entry, Record<'model' | 'version' | 'sandbox' | 'beside', string | undefined>>();
  for (const row of rows) {
    const values = opened.get(row.id);
    if (!values) continue;
    const [card, cardHash, seed, agent, simulated, judged, sandbox, waivers, reproduce, rematch, order, beside] =
      values;
    if (!agent) continue;
    const flags = parse(removeSeed(reproduce ?? '', seed));
    const project = projects.get(row.parent ?? '')?.[0] ?? {};
    const given = listSettings(flags, project, skill);
    const confirms = judged === 'agent-damage';
    const entry = {
      ...row,
      ...{ card, cardHash, seed, agent, simulated, rematch, order, confirms },
      player: namePlayer(agent, findCommand(flags, name), confirms, row.guards),
      settings: [...given, ...describeWaivers(waivers ?? [])],
      runSettings: [
        ...given,
        ...describeWaivers(project.waivers ? listApplying(project.waivers, skill) : (waivers ?? [])),
      ],
    };
    traits.set(entry, {
      model: models.get(row.id) ?? undefined,
      version: agent.version && `version ${agent.version}`,
      sandbox: SANDBOXES[sandbox],
      beside: row.arm === 'skill' ? `files beside it ${beside?.slice(0, 8) ?? 'none'}` : undefined,
    });
  }
  const entries = [...traits.keys()];
  for (const same of grouped(entries, ({ player }) => player)) {
    for (const trait of ['model', 'version', 'sandbox'] as const) {
      for (const [entry, text] of findDiffering(same, (each) => traits.get(each)?.[trait])) entry.player += `, ${text}`;
    }
  }
  for (const same of grouped(entries, ({ snapshot }) => snapshot)) {
    for (const [entry, text] of findDiffering(same, (each) => traits.get(each)?.beside)) {
      entry.settings.push(text);
      entry.runSettings.push(text);
    }
  }
  return entries;
}

/** What the user didn't choose, such as an agent's version, is said only where it isn't the same for all. */
function findDiffering(entries: readonly Entry[], read: (entry: Entry) => string | undefined): [Entry, string][] {
  const known = entries.flatMap((entry): [Entry, string][] => {
    const text = read(entry);
    return text ? [[entry, text]] : [];
  });
  return new Set(known.map(([, text]) => text)).size > 1 ? known : [];
}

function namePlayer(
  agent: Entry['agent'],
  command: string | undefined,
  confirms: boolean,
  guards: Row['guards'],
): string {
  return [
    command ?? agent.name,
    agent.model,
    agent.script && `script ${agent.script}`,
    agent.baseUrl && `at ${agent.baseUrl}`,
    // Such a win says nothing about the card's task.
    confirms && 'confirming',
    ...guards.map(({ folder, hash }) => `guard ${folder} ${hash.slice(0, 8)}`),
  ]
    .filter(Boolean)
    .join(', ');
}

/** It says that it is a command, since `--agent-command codex` is not `--agent codex`. */
function findCommand(flags: readonly Flag[], name: typeof nameCommand): string | undefined {
  const command = flags.find(([flag]) => flag === '--agent-command')?.[1];
  return command && `command ${name(command)}`;
}

/** So that all the seeds of a run share one parse. If a value holds the same words, the line stays whole. */
function removeSeed(reproduce: string, seed: number): string {
  const parts = reproduce.split(new RegExp(` --seed ${Number(seed)}(?= |$)`));
  return parts.length === 2 ? parts.join('') : reproduce;
}

function remember<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (!known.has(text)) known.set(text, compute(text));
    return known.get(text) as Value;
  };
}
