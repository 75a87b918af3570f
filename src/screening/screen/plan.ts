import { checkComplete } from '../../skills/left-out.ts';
import type { Skill } from '../../skills/skill.ts';
import { readInstallState } from '../install-state.ts';
import { type Measured, measureInstall } from '../provenance.ts';
import { findSubject, type Subject, type SubjectChoice } from '../subject.ts';
import { readCases, type SealedCase } from './case.ts';
import { installedCopies, readOneSkill } from './skill.ts';

export interface PlanOptions extends SubjectChoice {
  skill?: string | undefined;
  include?: readonly string[] | undefined;
  installState?: boolean | undefined;
}

export interface ScreeningPlan {
  cases: SealedCase[];
  subject: Subject;
  skill: Skill | undefined;
  /** The install as it is at this moment. With a skill, `skills` are that skill's copies alone. */
  measureNow(): Promise<Measured>;
}

export async function planScreening(path: string, options: PlanOptions): Promise<ScreeningPlan> {
  const cases = readCases(path);
  const subject = await findSubject(options);
  const skill =
    options.skill === undefined ? undefined : await readOneSkill(options.skill, { include: options.include });
  if (skill) checkComplete(skill);
  return {
    cases,
    subject,
    skill,
    async measureNow() {
      const measured = measureInstall(subject);
      const provenance = {
        ...measured.provenance,
        skill: skill && { name: skill.name, hash: skill.snapshot.hash },
        installState: options.installState ? readInstallState(subject.platform) : undefined,
      };
      return { ...measured, provenance, skills: skill ? await installedCopies(skill, measured) : measured.skills };
    },
  };
}
