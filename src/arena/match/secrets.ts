import type { Redactor } from '../../evidence/redactor.ts';
import type { Skill } from '../../skills/skill.ts';
import { listPassedSecrets } from '../workspace/host.ts';
import type { Plan } from './plan.ts';

/** Learns from a skill's files, and from those beside them that its snapshot leaves out. */
export function learnSkill(redactor: Redactor, { path, snapshot }: Pick<Skill, 'path' | 'snapshot'>): void {
  for (const file of snapshot.files) redactor.learnFile(file.path, file.bytes);
  redactor.learnFolder(path);
}

/** Learns the secrets in all that a match is given, before any of it is stored. */
export function learnInputs(redactor: Redactor, plan: Plan): void {
  const { settings, trials, typed } = plan;
  redactor.publish(trials.flatMap(({ card: { rules } }) => [...rules.mustPass, ...rules.editable]));
  redactor.learn(listPassedSecrets(settings));
  redactor.learnUrls(typed);
  for (const { scenario, checkFiles } of new Set(trials.map(({ card }) => card))) {
    // A trial that is played by hand runs these from the store.
    const exam = [...checkFiles, ...(scenario.reference?.hidden ?? [])];
    redactor.spare(exam.map(({ bytes }) => Buffer.from(bytes).toString()));
  }
  for (const repo of listRepositories(plan)) redactor.learnFolder(repo);
  for (const skill of new Set(trials.flatMap(({ skill }) => skill ?? []))) learnSkill(redactor, skill);
  redactor.learnFrom(typed);
}

/** The user's own repositories that a plan's workspaces are cloned from. */
export function listRepositories({ trials }: Plan): string[] {
  return [
    ...new Set(trials.flatMap(({ card: { scenario } }) => ('repo' in scenario.source ? scenario.source.repo : []))),
  ];
}
