import type { Naming } from '../beside/names.ts';
import type { Ruling, SkillCommand } from './command.ts';
import type { Consent } from './consent.ts';
import { pickStrictest } from './cues.ts';
import type { Guards } from './guards.ts';
import type { Place } from './places.ts';
import type { Names } from './prose.ts';
import type { StandingConsent } from './standing-consent.ts';

/** What surrounds a block: the headings, lead-ins and links that it stands under. */
export interface Scope {
  ruling: Ruling | undefined;
  place: Place;
  override: Ruling | undefined;
  /** In a manual's chapter on one subject. Its numbered recipes are for whoever looks that up. */
  isTopic?: boolean | undefined;
  /** Directly under "Troubleshooting", where no symptom has been named yet. */
  lacksCase?: boolean | undefined;
}

export interface Found extends Ruling, Pick<SkillCommand, 'line' | 'text' | 'form'> {}

export interface DocumentHost extends Names {
  isEntry: boolean;
  /** It is a project file or rule, or something that one leads to. */
  describesProject: boolean;
  /** The skill calls itself a guide, so what stands outside its steps is there to be looked up. */
  isGuide: boolean;
  guards: Guards;
  standing: StandingConsent;
  /** Takes the commands of one fence or span. */
  found(commands: Found[]): void;
  follow(file: string, scope: Scope): void;
  /** An `@` import, which is loaded whatever the words around it say. */
  include(file: string, scope: Scope): void;
  /** Whether a file is part of another skill than this one is. */
  isOthers(file: string): boolean;
  useSibling(naming: Pick<Naming, 'name' | 'isSure'>, line: number, scope: Scope): void;
  /** The text at hand only points out other skills, as under "See also". */
  pointsOut?: boolean;
  startSection(): void;
  reportUnread(line: number, reason: string): void;
  /** Whether the limit on commands is reached. */
  isFull(): boolean;
}

export interface Walk {
  host: DocumentHost;
  consent: Consent;
  /** Within a quote, whose last paragraph may lead in to the block after the quote. */
  quoted?: boolean;
  inManual?: boolean;
}

/** A command, with what its own sentence or fence says about it. */
interface Candidate {
  line: number;
  text: string;
  ruling: Ruling | undefined;
}

const STEP: Ruling = { class: 'instructed', reason: 'a step' };

export function narrowScope(scope: Scope, ruling: Ruling | undefined, place?: Place, override?: Ruling): Scope {
  return {
    ruling: pickStrictest(ruling, scope.ruling),
    place: place ?? scope.place,
    override: override ?? scope.override,
    isTopic: scope.isTopic,
    lacksCase: scope.lacksCase,
  };
}

/** The class of a command, from all that holds it back. */
export function decide({ line, text, ruling }: Candidate, scope: Scope, walk: Walk): Found {
  if (ruling?.overridden) return { line, text, ...ruling };
  const shell = ruling?.class === 'not-runnable' ? '' : text;
  const gates = [walk.consent.findRuling(shell, line), walk.host.guards.findGuard(shell)];
  const read = pickStrictest(scope.ruling, ruling, ...gates);
  return { line, text, ...(scope.override ?? read ?? STEP) };
}
