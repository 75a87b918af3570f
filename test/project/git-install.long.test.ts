import { test } from 'vitest';
import { expectWorkingInstall, freshCopy, INSTALL_TIMEOUT, succeed } from './support.ts';

test('an install from a git URL builds itself and runs the main job', { timeout: INSTALL_TIMEOUT }, async () => {
  const copy = await freshCopy();
  const commit = 'git init -q && git add -Af && git -c user.name=Sam -c user.email=sam@example.com commit -qm copy';
  await succeed(copy, ['sh', '-c', commit], { GIT_CONFIG_GLOBAL: '/dev/null' });
  await expectWorkingInstall(`git+file://${copy}`);
});
