import type { Redactor } from '../../evidence/redactor.ts';
import type { Skill } from '../../skills/skill.ts';
import type { Plan } from './plan.ts';

/** Settings such as `production`, `en_GB.UTF-8` or a path. Masking them would mangle the evidence. */
const PLAIN =
  /^[a-z_.-]{1,15}$|^[a-z]{2}_[A-Z]{2}\.|^[\d.]+$|^(\.{0,2}|~)\/|^--|^https?:\/\/[\w.:-]+(\/[a-z\d_.-]{0,15})*$/i;

/** A name such as `GH_PAT` doesn't say that it holds a secret, so whatever is passed in counts unless it looks plain. */
export function passedSecrets(names: readonly string[] = []): string[] {
  return names.map((name) => process.env[name] ?? '').filter((value) => !PLAIN.test(value));
}

/** Learns from a skill's files, and from those beside them that its snapshot leaves out. */
export function learnSkill(redactor: Redactor, { path, snapshot }: Pick<Skill, 'path' | 'snapshot'>): void {
  for (const file of snapshot.files) redactor.learnFile(file.path, file.bytes);
  redactor.learnFolder(path);
}

/** Learns the secrets in all that a match is given, before any of it is stored. */
export function learnInputs(redactor: Redactor, { options, trials }: Plan): void {
  redactor.learn(passedSecrets(options.env));
  redactor.learnUrls([options.baseUrl, options.graderBaseUrl]);
  for (const { scenario, checkFiles } of new Set(trials.map(({ card }) => card))) {
    // A trial that is played by hand runs these from the store.
    const exam = [...checkFiles, ...(scenario.reference?.hidden ?? [])];
    redactor.spare(exam.map(({ bytes }) => Buffer.from(bytes).toString()));
  }
  const sources = trials.map(({ card }) => card.scenario.source);
  for (const repo of new Set(sources.flatMap((source) => ('repo' in source ? source.repo : []))))
    redactor.learnFolder(repo);
  for (const skill of new Set(trials.flatMap(({ skill }) => skill ?? []))) learnSkill(redactor, skill);
  redactor.learnFrom(
    Object.values(options)
      .flat()
      .filter((value) => typeof value === 'string'),
  );
}
