import { TRIAL_RECORD } from '../../arena/record/events.ts';
import { readStoredFiles } from '../../arena/repair/patch.ts';
import type { TrialRecording } from '../../audit/audit.ts';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { shortId } from '../../reports/terminal/page.ts';
import { CrashtestError } from '../../system/errors.ts';

/** An arena trial's recording and skill as they were stored, whatever has become of the files since. */
export function recordingOfTrial(store: Store, prefix: string): TrialRecording {
  const { id, kind } = store.find(prefix);
  const events = kind === 'trial' ? readEvents(store, TRIAL_RECORD, id) : [];
  const [opened, kept] = [lastOf(events, 'trial-opened'), lastOf(events, 'recording-kept')];
  const bytes = kept && store.blob(kept.blob);
  if (!opened || !bytes) {
    throw new CrashtestError('no-recording', `The ${kind} ${shortId(id)} has no recording.`, {
      next: 'Give the id of a trial of Codex or Claude Code on a card that compacts, such as long-haul.',
    });
  }
  const files = readStoredFiles(opened, store.blob);
  const skill = opened.skill && files ? { name: opened.skill.name, files } : undefined;
  return { id, simulated: opened.simulated, source: { path: `trial ${shortId(id)}`, bytes }, skill };
}
