import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { EventQueue } from '../event-queue.ts';
import type { Ending } from '../events.ts';
import { lendToTrial } from '../logins/lend.ts';
import { brief } from '../program.ts';
import { recordingOf } from './compaction.ts';
import { deniedTool, skippedSkill } from './failures.ts';
import { Hooks } from './hooks.ts';
import { runClaude, type Setup, scrub } from './run.ts';
import { TRIAL_ENV, trialFlags } from './settings.ts';
import { messageFor, rejectionOf, stageForClaude, type Traits } from './skill.ts';
import { describeStored } from './stored-login.ts';

const HOOK_NOTICE = 'hook';

/** Runs one trial, and reports its steps and messages on the way. */
export async function act(assignment: Assignment, setup: Setup, traits: Traits | undefined): Promise<Ending> {
  const { machine, skill } = assignment;
  const rejection = skill && rejectionOf(skill);
  if (rejection) return { failure: skippedSkill(skill, rejection), stepsComplete: true, skillLoaded: false };

  const staged = skill && stageForClaude(machine, skill);
  const login = describeStored(setup.install, setup.endpoint);
  return lendToTrial(login, assignment, (lent) => execute(lent, setup, traits, staged));
}

async function execute(
  assignment: Assignment,
  setup: Setup,
  traits: Traits | undefined,
  staged: Mount | undefined,
): Promise<Ending> {
  const { machine, channel, skill, redactor, timeoutMs, compactAt } = assignment;
  const hooks = new Hooks();
  const queue = new EventQueue(assignment);
  channel.on(HOOK_NOTICE, ([notice = '']) => queue.add(hooks.read(scrub(redactor, setup.endpoint, notice))));
  const { stream, stderr, ...run } = await runClaude(setup, {
    machine,
    redactor,
    timeoutMs,
    compactAt,
    signal: queue.signal,
    message: messageFor(assignment, traits),
    flags: trialFlags(machine.seen(machine.workspace), `${channel.command(HOOK_NOTICE)} --stdin`, skill?.folder),
    env: TRIAL_ENV,
    mounts: staged ? [staged] : [],
    onMessage: (text) => void queue.add([{ type: 'message', text }]),
  }).finally(() => {
    channel.on(HOOK_NOTICE, async () => {});
    return queue.add([]);
  });
  await queue.add(hooks.refusals(stream));
  queue.signal.throwIfAborted();

  const said = stream.result?.result ?? '';
  const usage = stream.usage();
  // A skill whose own commands fail is expanded, and then dropped before any request.
  const answered = usage !== undefined;
  const loaded =
    skill && staged && (stream.skillFolders.has(staged.target) || (hooks.expanded === skill.folder && answered));
  const reason = answered ? 'Its text never reached the model.' : `It says: ${brief(said)}.`;
  const [denied] = stream.denied;
  const missed = skill && !loaded && !(assignment.unnamed && answered);
  const failure = run.failure ?? (missed ? skippedSkill(skill, reason) : denied ? deniedTool(denied) : undefined);
  return {
    failure,
    claim: failure ? undefined : readClaim(said),
    stepsComplete: hooks.sawAllOf(stream) && !traits?.runsUnseen,
    // A run that failed may not have got as far as loading it.
    skillLoaded: run.failure && !loaded ? undefined : loaded,
    descriptionWithheld: assignment.unnamed && traits?.forUserOnly,
    model: stream.model,
    // A script's counts are made up.
    usage: assignment.script ? undefined : usage,
    compactions: stream.started ? stream.compactions : undefined,
    recording: compactAt === undefined ? undefined : recordingOf(machine, stream.sessionId, redactor),
    log: stream.log() + stderr,
  };
}
