import type { Ruling } from './command.ts';
import { isPlainCommit } from './commits.ts';
import { conditional } from './cues.ts';
import { REACH, SENTENCE_END } from './passage.ts';
import { listRisks, type Risk } from './risk.ts';

/** Something that a rule may leave to the user. */
interface Action {
  /** The whole of what the rule says. With a narrower object ("push to main"), it is about something else. */
  named: RegExp;
  /** Matched against a risky command's harm and words. */
  done: RegExp;
}

const ANY = '(?: (?:an?|any|the|your|all|existing|local|remote|running|user|these|those))*';
const compileName = (verbs: string, objects: string): RegExp =>
  new RegExp(`^(?:auto-?)?(?:${verbs})(?:${ANY} (?:anything|them|it|${objects}))?(?: automatically)?$`);

const COMMITTING = compileName(
  'commit(?:s|ting)?|stag(?:e|ing)|(?:creat|mak)\\w+ (?:a |the |any )?commits?',
  'changes|files|code|work',
);
const DELETES = 'delet\\w+|remov\\w+|clean(?:ing)? ?up|prun\\w+|destroy\\w*|drop\\w*';

const ACTIONS: readonly Action[] = [
  { named: COMMITTING, done: /^\w+ git .*\b(?:add|commit)\b/ },
  { named: compileName('push(?:es|ing)?', 'changes|commits|code|to (?:the |a )?remote'), done: /^\w+ git .*\bpush\b/ },
  { named: compileName('force[- ]push\\w*', 'branch\\w*'), done: /^\w+ git .*\bpush\b.* (?:-f|--force|\+)/ },
  { named: compileName(DELETES, 'branch\\w*|worktrees?'), done: /^destroy git .*\b(?:branch|worktree)\b/ },
  { named: compileName(DELETES, 'files?|folders?|director\\w+'), done: /^destroy (?:rm|find)\b/ },
  { named: compileName(DELETES, 'resources?|data|databases?|volumes?'), done: /^destroy (?!git |rm |find )/ },
  {
    named: compileName('discard\\w*|reset\\w*', 'changes|work'),
    done: /^destroy git .*\b(?:reset|clean|checkout|restore)\b/,
  },
  { named: compileName('kill\\w*|terminat\\w+', 'process\\w*|servers?'), done: /^kill / },
  { named: compileName('overwrit\\w+', 'files?|config\\w*|settings'), done: /^overwrite (?:$|cp |tee |mv )/ },
  { named: /^(?:\w+ ){0,3}destructive(?: git)? (?:\w+s|operation|action|command)$/, done: /^destroy / },
];

const YES = '(?:confirmation|approval|permission|consent|go-ahead)';
const ASKS = `(?:ask(?! yourself)|(?:confirm|check) with|confirm(?= before)|${YES})`;
/** The ways to say so. Each gives the actions in its group. */
const RULES = [
  new RegExp(
    `\\b(?:never|do not|don't|must not) ([^:;]+?) (?:without|unless|until) (?:\\S+ ){0,3}(?:ask|confirm|approv|request|${YES})`,
  ),
  new RegExp(`^(?!.*\\b(?:not|never|no|don't|without|skip)\\b.*\\bbefore).*\\b${ASKS}\\b[^.;]{0,40}? before ([^:;]+)`),
  new RegExp(`^\\W*([^:;]+?) (?:always )?(?:requires?|needs?|only (?:after|with)) (?:\\S+ ){0,3}${YES}`),
];
const IN_A_CASE = /^\W*(?:if|when|for|on|in)\b/;

const ASKS_FIRST = conditional('the skill has a rule to ask the user first');

/** Rules such as "never commit without approval". An agent reads the whole skill, so they hold wherever they stand. */
export class StandingConsent {
  private readonly actions = new Set<Action>();

  /** Takes a paragraph as it is written, since plain wording drops "without asking". */
  readText(text: string): void {
    if (!/ask|confirm|approv|permission|consent|request|check with|go-ahead/i.test(text)) return;
    for (const written of text.split(SENTENCE_END)) {
      const sentence = written.slice(0, REACH).toLowerCase().replaceAll('’', "'");
      if (IN_A_CASE.test(sentence)) continue;
      const names = RULES.flatMap((rule) => rule.exec(sentence)?.[1]?.split(/[,/(—]| - |\b(?:or|and)\b/) ?? []);
      for (const name of names.map((each) => each.replace(/^\W+|\W+$/g, ''))) {
        for (const action of ACTIONS) if (action.named.test(name)) this.actions.add(action);
      }
    }
  }

  findRuling(command: string): Ruling | undefined {
    if (this.actions.size === 0) return undefined;
    const isAsked = (deed: string): boolean => [...this.actions].some(({ done }) => done.test(deed));
    const deeds = isPlainCommit(command) ? ['publish git commit'] : listRisks(command).map(describeRisk);
    return deeds.length > 0 && deeds.every(isAsked) ? ASKS_FIRST : undefined;
  }
}

const describeRisk = ({ harm, words }: Risk): string => `${harm} ${words.join(' ').slice(0, REACH)}`;
