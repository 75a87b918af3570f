import { simpleCommands } from '../system/simple-commands.ts';
import { classify, isPoll, listUses, nameUnresolved, readCommand } from './calls/classify.ts';
import { findExtras, isCut, listAttempts } from './content/attempts.ts';
import { findClaims } from './content/claims.ts';
import { createGuide, frontmatterLength, type Guide, toRequirement } from './content/guide.ts';
import { joinUnclaimed, searchLeftovers } from './content/leftovers.ts';
import { assessRestored, dropArguments } from './content/restored.ts';
import type { RecordingFacts, WindowFacts } from './judge/facts.ts';
import type { Draft } from './manifest/draft.ts';
import {
  type Call,
  type Item,
  type Loaded,
  type Response,
  type Return,
  sanitiseName,
  stringsIn,
} from './read/items.ts';
import type { Source } from './read/lines.ts';
import { type RowVisitor, visitRows } from './read/rows.ts';
import { type OpenCall, Windows } from './windows.ts';

/** The folder of a skill that an agent could have been offered. */
const SKILL_PATH = /skills\/(?:[\w.@-]{1,64}\/){0,6}?([\w.@-]{1,64})\/SKILL\.md/g;

/** A script that prints one result, as it came. */
const RESHAPES = /\.(?!output\b|session_id\b|exec_command\b|write_stdin\b|stringify\b)[a-zA-Z]+\s*\(|\[|\+/;

/** Late reads change no verdict, so only the first few are kept. */
const MAX_LATE = 10;

/** Works out from a recording alone what a manifest would say. */
class Deriver implements RowVisitor {
  readonly windows = new Windows();
  /** The latest text of each skill that the recording shows. */
  private readonly loaded = new Map<string, Guide>();
  private readonly governing = new Map<WindowFacts | undefined, Guide[]>();

  constructor(
    private readonly given: readonly Guide[] | undefined,
    private readonly draft: Draft | undefined,
  ) {}

  get careful(): boolean {
    return this.windows.waiting !== undefined;
  }

  visit(row: number, items: readonly Item[], line: Buffer): void {
    const { windows, draft } = this;
    draft?.at(row, line);
    for (const item of items) {
      if (item.type === 'boundary') {
        const guides = [...(this.given ?? this.loaded.values())];
        const needs = guides.map((guide) => toRequirement(guide));
        this.governing.set(windows.begin(row, 'native_compacted', needs), guides);
        draft?.boundary(guides);
      } else if (item.type === 'call') {
        windows.called(
          row,
          item,
          () => classify(item),
          () => nameUnresolved(item),
        );
        draft?.call(item);
      } else if (item.type === 'return') this.onReturn(row, item);
      else if (item.type === 'loaded') this.onLoad(row, item);
      else if (item.type === 'odd' && item.replyRow) windows.unresolved(row, item.replyRow, 'Skill');
      else if (item.type === 'odd' && item.code !== 'empty_row') windows.odd(row, item.code);
    }
  }

  private learn(guide: Guide): void {
    const known = this.loaded.get(guide.id);
    if (known?.sha256 === guide.sha256 && !known.uncertain) return;
    // A skill's name need not be its folder's, and one text must not be required twice.
    const holds = ({ text, uncertain }: Guide): boolean =>
      !uncertain && (guide.uncertain ? text.includes(guide.text) : text === guide.text);
    if (!known && [...this.loaded.values()].some(holds)) return;
    if (!known || !guide.uncertain) this.loaded.set(guide.id, guide);
  }

  private onLoad(row: number, item: Loaded): void {
    const window = this.windows.list.at(-1);
    const guides = this.governing.get(window) ?? [];
    const shown = this.given ? undefined : guideFromLoad(item);
    // In a resumed session, the restored text may be the first sign that a skill was loaded.
    if (shown && item.restored && !this.loaded.has(shown.id)) {
      guides.push(shown);
      window?.requirements.push(toRequirement(shown));
      this.learn(shown);
    } else if (shown && !item.restored) this.learn(shown);
    for (const guide of guides) {
      const attempt = assessRestored(item, guide, row);
      if (!attempt) continue;
      window?.attempts.push(attempt);
      this.draft?.restoration(guide);
    }
  }

  private onReturn(row: number, item: Return): void {
    const opened = this.windows.returned(item);
    if (!opened) {
      this.windows.odd(row, 'unpaired_call');
      return;
    }
    const { call, window } = opened;
    const input = stringsIn(call.input);
    const guides = this.governing.get(window) ?? [];
    const named = guides.filter(({ path }) => input.includes(path.slice(path.lastIndexOf('/') + 1)));
    if (named.length > 0 || input.includes('SKILL.md')) this.windows.readIds.add(call.id);
    // After the action, only a call that names a file is searched. That keeps long recordings fast.
    const late = window?.attempts.filter(({ returnRow }) => returnRow > (window.firstActionRow ?? row)).length ?? 0;
    const searched = this.draft || window === this.windows.waiting || (named.length > 0 && late < MAX_LATE);
    const meant = named.filter((guide) => !namesAnother(input, guide));
    if (searched && guides.length > 0) this.search(row, opened, item.decode(call.tool), meant);
    if (this.given || !input.includes('SKILL.md')) return;
    for (const guide of guidesFromRead(call, input, item.decode(call.tool))) this.learn(guide);
  }

  private search(row: number, { call, window, row: callRow }: OpenCall, response: Response, named: Guide[]): void {
    const guides = this.governing.get(window) ?? [];
    const claims = findClaims(response.blocks, guides, named);
    const cut = isCut(response, findExtras(response, claims));
    const { near, tooDeep } = searchLeftovers(joinUnclaimed(response.blocks, claims), guides, named, cut);
    if (tooDeep) this.windows.odd(row, 'escapes_too_deep');
    window?.attempts.push(...listAttempts(response, claims, near, { callRow, returnRow: row }));
    this.draft?.reads(call, response, claims);
  }
}

/** Without `guides`, the skills are those that the recording shows being loaded. */
export function deriveFacts(source: Source, guides?: readonly Guide[], draft?: Draft): RecordingFacts {
  const deriver = new Deriver(guides, draft);
  const scanned = visitRows(source, deriver);
  deriver.windows.end();
  const { list: windows, oddRows, gapRow } = deriver.windows;
  const scope = guides?.some(({ entry }) => !entry) ? 'CURRENT_STEP_RECOVERY' : 'MODE_ENTRY_CHECKPOINT';
  return {
    ...scanned,
    compactions: windows.length,
    scope,
    oddRows,
    gapRow,
    errors: [],
    initialInjections: [],
    windows,
  };
}

const findSkillNames = (input: string): string[] => [
  ...new Set([...input.matchAll(SKILL_PATH)].map(([, name = '']) => name)),
];

/** Every skill has a SKILL.md, and many share a heading, so a path into another skill says nothing of this one. */
function namesAnother(input: string, { entry, skill }: Guide): boolean {
  const names = entry ? findSkillNames(input) : [];
  return names.length > 0 && !names.some((name) => skill === name || skill.endsWith(`:${name}`));
}

function createEntry(name: string, text: string, traits: Pick<Guide, 'bodyOnly' | 'uncertain'>): Guide | undefined {
  const skill = sanitiseName(name);
  if (text.trim() === '') return undefined;
  return createGuide({ id: `${skill}/SKILL.md`, skill, path: 'SKILL.md', entry: true, text, ...traits });
}

function guideFromLoad({ name, text, bodyOnly, cut }: Loaded): Guide | undefined {
  if (name === undefined) return undefined;
  return createEntry(name, bodyOnly ? dropArguments(text) : text, { bodyOnly, uncertain: cut });
}

/** Whether the call prints one file to its end, and nothing else. */
function printsAll(call: Call, text: string, trimmed: boolean): boolean {
  if (call.tool === 'exec' && RESHAPES.test(String(call.input))) return false;
  const [use, ...others] = listUses(call).filter((each) => !isPoll(each));
  const [words, ...more] = simpleCommands((use && readCommand(use)) ?? '');
  if (!words || others.length + more.length > 0 || /[*?{]/.test(words.at(-1) ?? '')) return false;
  const start = words.slice(0, -1).join(' ');
  const limit = /^(?:sed -n 1,|head -n |head -)(\d+)p?$/.exec(start)?.[1];
  return start === 'cat' || (!trimmed && text.split('\n').length <= Number(limit));
}

/** An agent also loads a skill by reading its file. `input` is the text of the call's arguments. */
function guidesFromRead(call: Call, input: string, response: Response): Guide[] {
  const names = findSkillNames(input);
  const bodies = response.blocks.flatMap(({ body }) => body || []);
  const text = bodies.join('');
  if (names.length === 0 || !/(^|\n)\ufeff?---\r?\n/.test(text)) return [];
  const clear = response.reasons.length === 0 && !findExtras(response, []).notice;
  const alone = names.length === 1 && bodies.length === 1 && frontmatterLength(text) > 0;
  const trimmed = response.blocks.some(({ loose }) => loose);
  const whole =
    alone && clear && classify(call) === 'incidental' && (response.wholeFile || printsAll(call, text, trimmed));
  return names.flatMap((name) => createEntry(name, text, { uncertain: !whole }) ?? []);
}
