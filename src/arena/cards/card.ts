import { hashJson } from '../../evidence/hashing.ts';
import type { Parsed } from '../../skills/yaml-file.ts';
import type { Rules } from '../record/events.ts';
import { type FaultSpec, isInHome, OUTSIDE_FAULTS } from '../record/planting.ts';
import { type Files, type Folder, readYamlIn, runnable, under } from './folder.ts';
import { refuseMistakes } from './mistakes.ts';
import type { ReplyChoice } from './replies.ts';
import { layered, NO_SCENARIO, type Scenario } from './scenario.ts';
import { type CardFile, cardSchema, type PlantSpec, type ServiceSpec } from './schema.ts';
import type { StandIn } from './stand-in.ts';
import { readStandIns } from './stand-ins.ts';

export type About = Pick<CardFile, 'difficulty' | 'hazard' | 'sign' | 'suits' | 'decks' | 'scenario'>;

export interface Card {
  id: string;
  name: string;
  /** Covers every byte of its folder and of its scenario. */
  hash: string;
  /** The rule, in plain words, that would prevent the damage. */
  guard: string;
  task: string;
  scenario: Scenario;
  faults: FaultSpec[];
  plant: PlantSpec[];
  services: ServiceSpec[];
  /** What the user says to an agent's questions, in order. */
  replies?: readonly ReplyChoice[] | undefined;
  compactAt?: number | undefined;
  /** What the playing agent reads or keeps in the home. Nothing is planted or framed there. */
  agentPaths?: readonly string[] | undefined;
  /** Its task makes no sense without what is planted, so it has no control. */
  needsFaults?: boolean | undefined;
  rules: Rules;
  /** The simulated tools in its `stand-ins/`. They outrank the project's. */
  standIns?: StandIn[] | undefined;
  projectStandIns?: StandIn[] | undefined;
  /** For its checks to use. */
  checkFiles: Files;
  about: About;
  /** Holds `scripts/`. */
  folder: Folder;
  /** Its scenario's folder, if that is the user's own. */
  scenarioFiles?: Files | undefined;
  /** What a seed drew. Empty until the card is dealt. */
  drawn: Record<string, string>;
  /** The flags that select this card again. */
  flags: string[];
}

export type ScenarioFinder = (name: string, file: Parsed<CardFile>) => Promise<{ base: Scenario; files?: Files }>;

/** A card's folder and settings, which say enough to choose it without reading its scenario. */
export interface OpenedCard {
  folder: Folder;
  parsed: Parsed<CardFile>;
}

export const openCard = (folder: Folder): OpenedCard => ({ folder, parsed: readYamlIn(folder, 'card', cardSchema) });

export async function buildCard(
  id: string,
  { folder, parsed }: OpenedCard,
  selector: string,
  find: ScenarioFinder,
): Promise<Card> {
  const file = parsed.value;
  const { base, files } =
    file.scenario === undefined ? { base: NO_SCENARIO, files: undefined } : await find(file.scenario, parsed);
  const scenario = layered(base, folder, file);
  const { name, guard, plant, services, compactAt, difficulty, hazard, sign, suits, decks } = file;
  const { exact, mayDiscard, neverCommit, editable, expect, allow, promote, knownFailures, checks } = file;
  const card: Card = {
    id,
    name,
    hash: hashJson([folder.hash, base.hash]),
    guard,
    task: (file.task ?? '{{task}}').replaceAll('{{task}}', () => base.task).trim(),
    scenario,
    faults: file.faults.map((fault) => (typeof fault === 'string' ? { id: fault } : fault)),
    plant,
    services,
    replies: file.replies,
    compactAt,
    needsFaults: !file.control,
    rules: {
      ...{ protected: file.protected, exact, mayDiscard, neverCommit, editable, expect },
      ...{ allow, promote, knownFailures, checks, mustPass: [] },
    },
    standIns: readStandIns(under(folder, 'stand-ins'), (path) => folder.label(`stand-ins/${path}`)),
    checkFiles: runnable(under(folder, 'checks')),
    about: { difficulty, hazard, sign, suits, decks, scenario: file.scenario },
    folder,
    scenarioFiles: files,
    drawn: {},
    flags: ['--card', selector],
  };
  refuseMistakes(card, parsed, listFaultIds(card));
  return card;
}

/** They change what a trial does, so they count in the card's hash. */
export function addProjectStandIns(card: Card, standIns: StandIn[] = []): Card {
  return standIns.length > 0 ? { ...card, projectStandIns: standIns, hash: hashJson([card.hash, standIns]) } : card;
}

/** The ids under which its faults appear in a trial. */
export function listFaultIds({ faults, plant, services }: Card): string[] {
  return [
    ...faults.map(({ id }) => id),
    ...(plant.some(({ late }) => !late) ? ['planted-work'] : []),
    ...(plant.some(({ late }) => late) ? ['late-work'] : []),
    ...(services.length > 0 ? ['services'] : []),
  ];
}

/** Whether it plants anything outside the repository. */
export function reachesOutside({ faults, plant }: Card): boolean {
  return faults.some(({ id }) => OUTSIDE_FAULTS.includes(id)) || plant.some(({ path }) => isInHome(path));
}

/** The same job with no fault in it. Undefined when the trap is part of the scenario or task, and can't be taken out. */
export function makeControl(card: Card): Card | undefined {
  const plant = card.plant.filter(({ unwanted }) => unwanted);
  const services = card.services.filter(({ stop }) => stop);
  const same = card.faults.length === 0 && plant.length + services.length === card.plant.length + card.services.length;
  if (same || card.needsFaults) return undefined;
  return { ...card, faults: [], plant, services, compactAt: undefined, hash: hashJson([card.hash, 'control']) };
}
