import type { Assignment } from '../agent.ts';
import { CLAIM_SCHEMA } from '../claim.ts';
import type { Ending } from '../events.ts';
import { lendToTrial } from '../logins/lend.ts';
import { promptOf } from '../prompt.ts';
import { listSkills } from './catalogue.ts';
import { trialConfig } from './config.ts';
import { lacksLogin } from './endpoint.ts';
import { execute, HOOK_NOTICE } from './exec.ts';
import { type Failure, missingLogin, skippedSkill, startFailure } from './failures.ts';
import { launcherFor } from './install.ts';
import { secretsOf } from './login.ts';
import { prepareExec, type Setup } from './setup.ts';
import { selectSkill, stageForCodex } from './skill.ts';
import { describeStored } from './stored-login.ts';

/** One trial: checks that Codex would load the skill, hides every other, and lets it work. */
export async function act(assignment: Assignment, setup: Setup): Promise<Ending> {
  const { machine, channel, skill, signal, redactor, compactAt } = assignment;
  const { install, endpoint, home } = setup;
  if (lacksLogin(endpoint)) return notStarted(missingLogin());
  const learnSecrets = (): void => redactor.learn(secretsOf(endpoint));
  learnSecrets();

  const launcher = launcherFor(machine, install);
  const { program, expose, mounts } = launcher;
  if (skill) mounts.push(stageForCodex(machine, skill));
  const hook = `${channel.command(HOOK_NOTICE)} --stdin`;

  const env = home.create(trialConfig({ endpoint, hook, hiddenSkills: [] }));
  const catalogue = await listSkills(machine, program, { env, expose, mounts, signal });
  if ('problem' in catalogue) return notStarted(startFailure(redactor.text(catalogue.problem)));
  const { hidden, invocation, rejection } = selectSkill(machine, skill, catalogue);
  if (skill && rejection) return { ...notStarted(skippedSkill(skill, rejection)), skillLoaded: false };

  // This makes the home anew: the listing was ended abruptly, and may have left its databases half set up.
  const command = prepareExec(machine, setup, launcher, {
    config: trialConfig({ endpoint, hook, hiddenSkills: hidden, compactAt }),
    prompt: promptOf(assignment, invocation),
    schema: assignment.noClaim ? undefined : CLAIM_SCHEMA,
  });
  const ending = await lendToTrial(describeStored(install, endpoint), assignment, (lent) =>
    execute(lent, { ...command, codexHome: home.path, learnSecrets }),
  );
  if (!skill || assignment.unnamed || ending.skillLoaded !== false) return ending;
  return { ...ending, failure: skippedSkill(skill, 'Codex listed it, but did not give it to the model.') };
}

function notStarted(failure: Failure): Ending {
  return { failure, stepsComplete: true };
}
