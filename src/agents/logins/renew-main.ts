// A process of its own that renews one login. Once a refresh token is sent, the answer is the only
// login there is, so this goes on to save it even when Crashtest is cancelled or killed.
import { realpathSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { messageOf } from '../../system/errors.ts';
import { withLocks } from './lock.ts';
import { type Job, refresh } from './refresh.ts';

async function renewLogin(): Promise<void> {
  const job = (await json(process.stdin)) as Job;
  const { file, locks = [] } = job.login;
  await withLocks([`${realpathSync(file)}.lock`, ...locks], () => refresh(job));
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
// Nobody may be left to read it.
process.stdout.on('error', () => {});
renewLogin().catch((error: unknown) => process.stdout.write(messageOf(error)));
