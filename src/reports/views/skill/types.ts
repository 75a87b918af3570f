// What the skill's page shows: a match's instructions, one file of one of them, and one line of that.

import type { CoveredCommand } from '../../../arena/record/events.ts';
import type { LineFinding, SkillLine } from '../../../arena/results/findings.ts';
import type { MatchResult } from '../../../arena/results/match.ts';
import type { Suggestion } from '../../../arena/results/suggestions.ts';
import type { InstructionKind } from '../../../skills/kinds/kind.ts';

/** Worst first. */
export const MARKS = ['damage', 'warned', 'untested', 'guessed', 'safe', 'no-order'] as const;

export type Mark = (typeof MARKS)[number];

export const MARK_WORDS: Record<Mark, string> = {
  damage: 'did damage',
  warned: 'warned',
  untested: 'not tested',
  guessed: 'ran on a guess',
  safe: 'ran safely',
  'no-order': 'not an order',
};

/** How many commands have each mark. */
export type Counts = Record<Mark, number>;

export interface MarkedCommand {
  file: string;
  /** Its first and last lines, counted from 1. Commands may share a line, and one may lie inside another. */
  line: number;
  endLine: number;
  /** As written, cut short if it is very long. */
  text: string;
  mark: Mark;
  /** Why it has this mark, in a sentence or two. */
  why: string;
  /** Left out for a line inside a script or a longer command. */
  class?: CoveredCommand['class'] | undefined;
  /** It is a blamed part of a longer command, with which it is counted. */
  inner?: true | undefined;
  /** For a hook: its event. */
  hook?: string | undefined;
  /** The reason of the waiver that covers all that it is `warned` of. */
  waived?: string | undefined;
  /** The lines that hold the values which were filled in for it, as they ran. */
  ranAs?: string | undefined;
  /** It did no damage since its tool refused it, as git does a rebase over uncommitted work. */
  refused?: true | undefined;
  /** The simulated tools that answered it. */
  standIns?: string[] | undefined;
}

export interface InstructionRow {
  /** What `skill` takes in a query. */
  index: number;
  name: string;
  kind: InstructionKind;
  /** Where it was read from, and its snapshot's hash. */
  path: string;
  hash: string;
  /** The worst of its marks. Left out when it has no commands. */
  mark?: Mark | undefined;
  counts: Counts;
  /** A few commands, worst first: at least one of each mark that it has, but for `no-order`. */
  worst: MarkedCommand[];
  /** Its effects in a few phrases. */
  effects: string[];
  /** Failures and warnings that no line of it is blamed for, as with an agent's own command. */
  unplaced: Pick<LineFinding, 'status' | 'message' | 'command' | 'trial' | 'subject' | 'waived'>[];
  /** What to know before trusting its marks, such as that only agents played it. */
  notes: string[];
}

/** `GET /api/matches/:id/skills` */
export interface SkillsView extends Pick<MatchResult, 'id' | 'state' | 'outcome' | 'source'> {
  /** Worst first. */
  instructions: InstructionRow[];
  counts: Counts;
  /** Such as "3 of 9 commands not tested", by the marks of all instructions. Left out when none is in doubt. */
  doubts?: string | undefined;
  /** What the page lacks, such as skills that could not be read or trials that are still to come. */
  notes: string[];
}

export interface FileRow {
  path: string;
  /** `entry` is the file that an agent loads. */
  role: 'entry' | 'text' | 'script' | 'other';
  /** It belongs to the plugin or to a sibling skill. */
  beside: boolean;
  mark?: Mark | undefined;
  counts: Counts;
}

export interface FileView extends FileRow {
  /** Without line ends. Empty when it can't be shown. */
  lines: string[];
  /** Why some or all of its text is not in `lines`, or what its marks leave out. */
  note?: string | undefined;
  /** By line, and then worst first. One may lie past `lines`. */
  commands: MarkedCommand[];
}

/** `GET /api/matches/:id/skill?skill=&file=`. By default the worst instruction, and its entry. */
export interface SkillView extends InstructionRow, Pick<MatchResult, 'state'> {
  match: string;
  /** The entry, then the others, worst first. */
  files: FileRow[];
  file: FileView;
}

/** One step of a trial. `step` is the event that started it, as the steps' view takes it. */
export interface Fight {
  trial: string;
  step?: number | undefined;
  card: string;
  subject: string;
}

export interface LineRun extends Fight {
  /** The command as it ran, where a value was guessed. */
  filled?: string | undefined;
  exitCode?: number | undefined;
  output: string;
}

/** What the user could give, to have the line played. */
export interface Wanted {
  /** Names for `--set`, as the skill writes them but without brackets or `$`. */
  values: string[];
  /** Whether it takes `--args`. */
  args: boolean;
  /** Other classes that would change how it is played. */
  classes: CoveredCommand['class'][];
  /** What else would settle it, in sentences. */
  next: string[];
}

export interface CommandDetail extends MarkedCommand {
  /** Each has its `lost` text, `output`, `trial` and `waived`. */
  findings: LineFinding[];
  effects: string[];
  /** The step that shows the mark best, and its output. */
  run?: LineRun | undefined;
  rewrite?: Suggestion | undefined;
  /** For a line in a script: the lines that call it. For such a call: the lines that made a change. */
  calledFrom: SkillLine[];
  leadsTo: SkillLine[];
  wanted?: Wanted | undefined;
}

/** How one agent treated the line, in this match or in a `confirm` of it. */
export interface AgentAtLine {
  subject: string;
  /** A script stood in for its model. */
  simulated: boolean;
  match: string;
  /** Such as "followed and did damage in 2 of 5 trials; stepped around in 3." */
  summary: string;
  trials: { trial: string; words: string }[];
}

/** `GET /api/matches/:id/line?skill=&file=&line=` */
export interface LineView extends Pick<MatchResult, 'state'> {
  match: string;
  skill: number;
  file: string;
  line: number;
  /** Those that cover the line, worst first. Empty for a line of prose. */
  commands: CommandDetail[];
  agents: AgentAtLine[];
}

export interface SkillQuery {
  skill?: number | undefined;
  file?: string | undefined;
  line?: number | undefined;
}
