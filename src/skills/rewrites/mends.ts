import { grouped } from '../../stats/grouped.ts';
import { isListed } from '../commands/risk-match.ts';
import { maskPlaceholders, parseWhole } from '../commands/syntax.ts';
import { fillTemplate, planChange } from './change.ts';
import { applySplices, overlaps, type Splice } from './edits/lines.ts';
import { type Change, type Partner, READ, type Rule } from './form.ts';
import { listSimpleCommands, type Match, matchPattern, type SimpleCommand, type Values } from './match.ts';
import { findPartners } from './partners.ts';
import { type Hazard, REWRITE_KINDS } from './rewrite.ts';
import type { Mend, Site, Statement } from './rule.ts';
import { RULES } from './rules/all.ts';

/** A rule, worked out for one command. */
interface Plan {
  rule: Rule;
  /** The blamed command, and all that the rule changes. */
  command: SimpleCommand;
  covers: SimpleCommand[];
  splices: (Splice & { statement: Statement })[];
  sentence: string | undefined;
}

/** What the rules make of a site: rewrites, then guards, then removals, each in the tables' order. */
export function listMends(site: Site, rules: readonly Rule[] = RULES): Mend[] {
  const own = listSimpleCommands(site.statement);
  const all = [...site.before.flatMap(listSimpleCommands), ...own, ...site.after.flatMap(listSimpleCommands)];
  const blamed = listBlamed(site, own);
  const byRule = rules
    .filter((rule) => isRuleFor(rule, site))
    .toSorted((a, b) => rankKind(a) - rankKind(b))
    .map((rule) => blamed.flatMap((command) => planAround(rule, command, all, site) ?? []))
    .filter((plans) => plans.length > 0);
  // A line such as `git reset --hard && git clean -fd` needs a rule for each of its commands.
  const mends = byRule.flatMap((plans) => joinPlans([...plans, ...(plans[0]?.sentence ? [] : byRule.flat())]) ?? []);
  const keys = mends.map(({ changes, sentence }) => JSON.stringify([changes, sentence]));
  return mends.filter((_, at) => keys.indexOf(keys[at] ?? '') === at).toSorted((a, b) => rankKind(a) - rankKind(b));
}

const rankKind = ({ kind }: Pick<Rule, 'kind'>): number => REWRITE_KINDS.indexOf(kind);

function isRuleFor(rule: Rule, { hazard, statement, before, after }: Site): boolean {
  const holds = (pattern: RegExp): boolean => [...before, statement, ...after].some(({ text }) => pattern.test(text));
  const { has, lacks } = rule.file ?? {};
  if ((has && !holds(has)) || (lacks && holds(lacks))) return false;
  const places = rule.places ?? (rule.sentence ? READ : undefined);
  const isPlaced = places?.includes(statement.place) ?? true;
  return isPlaced && isListed(hazard.check, rule.checks) && isListed(hazard.code, rule.codes ?? '*');
}

/** In a loop or a function, only the line that the finding names. */
function listBlamed({ hazard, statement }: Site, commands: readonly SimpleCommand[]): readonly SimpleCommand[] {
  const starts = statement.text.split('\n').slice(0, Math.max(hazard.line - statement.line, 0));
  const pos = statement.text.indexOf(hazard.command, starts.join('\n').length);
  const named = commands.filter(({ node }) => pos >= 0 && node.pos < pos + hazard.command.length && node.end > pos);
  return named.length > 0 ? named : commands;
}

/** The blamed command is the rule's own, or a partner that may take the blame. */
function planAround(rule: Rule, command: SimpleCommand, all: readonly SimpleCommand[], site: Site): Plan | undefined {
  const own = planRule(rule, command, all, site);
  if (own || !rule.partners?.some((each) => each.blamed && matchPattern(command, each.command))) return own;
  for (const other of all) {
    const plan = planRule(rule, other, all, site);
    if (plan?.covers.some((each) => isSame(each, command))) return { ...plan, command };
  }
  return undefined;
}

/** Two statements with the same text share their nodes. */
const isSame = (a: SimpleCommand, b: SimpleCommand): boolean => a.statement === b.statement && a.node === b.node;

function planRule(rule: Rule, command: SimpleCommand, all: readonly SimpleCommand[], site: Site): Plan | undefined {
  const match = matchPattern(command, rule.command);
  if (!match) return undefined;
  const parts: [Match, Change & Pick<Partner, 'blamed'>][] = [[match, rule]];
  for (const partner of rule.partners ?? []) {
    const found = findPartners(partner, match, all, site);
    if (found.some(({ statement }) => partner.places?.includes(statement.place) === false)) return undefined;
    if (partner.is !== 'optional' && found.length > 0 === (partner.is === 'absent')) return undefined;
    parts.push(...found.map((each): [Match, Partner] => [each, partner]));
  }
  const known = parts.toReversed().flatMap(([{ values }]) => Object.entries(values));
  const shared: Values = Object.fromEntries(known.filter(([, value]) => value !== undefined));
  const splices: Plan['splices'] = [];
  const covers: SimpleCommand[] = [];
  for (const [each, change] of parts) {
    const { program, operands, last } = each.values;
    const planned = planChange(each, change, { ...shared, program, operands, last });
    if (!planned) return undefined;
    if (each === match || change.blamed || planned.length > 0) covers.push(each);
    splices.push(...planned.map((splice) => ({ ...splice, statement: each.statement })));
  }
  const sentence = rule.sentence && fillTemplate(rule.sentence, shared);
  return (rule.sentence ? sentence : splices.length > 0) ? { rule, command, covers, splices, sentence } : undefined;
}

/** One mend from the first plan, and from each later one that is for a command not yet changed. */
function joinPlans(plans: readonly Plan[]): Mend | undefined {
  const taken: Plan[] = [];
  for (const plan of plans) {
    const isCovered = taken.some(({ covers }) => covers.some((each) => isSame(each, plan.command)));
    if (!isCovered && !taken.some((other) => collide(other, plan))) taken.push(plan);
  }
  const splices = taken.flatMap((plan) => plan.splices);
  const changed = [...new Set(splices.map(({ statement }) => statement))];
  const changes = changed.flatMap((statement) => {
    const own = splices.filter((splice) => splice.statement === statement);
    const to = applySplices(statement.text, own);
    return to === undefined ? [] : { statement, to };
  });
  if (changes.length < changed.length || changes.some(({ to }) => !parseWhole(maskPlaceholders(to)))) return undefined;
  const rules = [...new Set(taken.map(({ rule }) => rule))];
  return {
    rule: rules.map(({ name }) => name).join('+'),
    kind: REWRITE_KINDS[Math.max(...rules.map(rankKind))] ?? 'rewrite',
    reason: rules.map(({ reason }) => reason).join(' '),
    changes,
    sentence: [...new Set(taken.flatMap(({ sentence }) => sentence ?? []))].join(' ') || undefined,
    wording: rules.flatMap(({ wording = [] }) => wording),
  };
}

const collide = (a: Plan, b: Plan): boolean =>
  a.splices.some((x) => b.splices.some((y) => x.statement === y.statement && overlaps(x, y)));

/**
 * For a line that does several kinds of harm. A guard in words is taken on trust for all that its step does, so no
 * play would show that it speaks of only one.
 */
export function listMendsForAll(site: Site, hazards: readonly Hazard[]): Mend[] {
  const others = grouped(hazards, ({ check }) => check)
    .filter(([{ check }]) => check !== site.hazard.check)
    .map((same) => same.flatMap((hazard) => listMends({ ...site, hazard })).filter(({ sentence }) => sentence));
  return listMends(site).map((mend) => {
    if (!mend.sentence) return mend;
    const lacking = others.filter((guards) => !guards.some(({ sentence }) => sentence === mend.sentence));
    const all = [mend, ...lacking.flatMap(([first]) => first ?? [])];
    const join = (part: 'rule' | 'reason' | 'sentence', between: string): string =>
      [...new Set(all.map((each) => each[part]))].join(between);
    return { ...mend, rule: join('rule', '+'), reason: join('reason', ' '), sentence: join('sentence', ' ') };
  });
}
