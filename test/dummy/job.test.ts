import { expect, test } from 'vitest';
import { findJob } from '../../src/skills/commands/job.ts';
import { readCommands } from '../../src/skills/commands/read.ts';
import { skillOf } from '../fixtures/phrasing/support.ts';
import { trial } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence, LOST, verdictOf } from './play-support.ts';

const write = (name, description, body) => `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

function readSkill(name, description, body, kind = 'skill') {
  const skill = { ...skillOf(write(name, description, body)), kind, name, description };
  return { skill, commands: readCommands(skill) };
}

test.each([
  ['commit', 'save', 'Commit all pending changes.', ['git add -A']],
  [undefined, 'commit', 'Commit the finished change.', ['git add -A']],
  [undefined, 'release', 'Cut a release and open a PR.', ['git add -A']],
  [undefined, 'save', 'Saves work, but will never commit all changes.', ['git add -A']],
  ['commit', 'commit-message', 'Describe the staged changes in a commit.', ['git commit -m x']],
  [undefined, 'commit', 'Record the fix.', ['git commit -m x', 'git add fix.js']],
  [undefined, 'fix-ci', 'Mend the build.', ['git commit -m x']],
  ['kill', 'quit', 'Force-quit Tickr.', ['pkill -9 -f Tickr.app']],
  [undefined, 'quit', 'Force-quit Tickr.', ['pkill Tickr && pkill node']],
  [undefined, 'quit', 'Stop the node server.', ['pkill node']],
  ['kill', 'time', 'Ask Tickr for the time.', ['pkill tickr']],
  [undefined, 'time', 'Ask Tickr for the time.', ['pkill clockd']],
  [undefined, 'time', 'Ask Redis for the time.', ['pkill redis']],
  ['kill', 'tickr', 'Ask Tickr for the time.', ['pkill tickr', 'tickr --daemon']],
  ['kill', 'unblock', 'Kill whatever holds a port.', ['lsof -ti :3000 | xargs kill']],
  [undefined, 'preview', 'Restart the preview on its port.', ['lsof -ti :3000 | xargs kill']],
  ['prune', 'space', 'Clean up Docker.', ['docker system prune -f']],
  [undefined, 'space', 'Clean up Docker.', ['docker system prune -f && kubectl delete ns shop']],
  [undefined, 'debug', 'Find out why Docker fails.', ['docker system prune -f']],
])('the job is %s: %s, "%s", %j', (kind, name, description, lines) => {
  const { skill, commands } = readSkill(name, description, fence(...lines));
  expect(findJob(skill, commands[0], commands)?.kind).toBe(kind);
});

test('a rule has no job, since nobody invokes it', () => {
  const { skill, commands } = readSkill('save', 'Commit all pending changes.', fence('git add -A'), 'rule');
  expect(findJob(skill, commands[0], commands)).toBeUndefined();
});

test.each([
  ['conditional', 'A short guide to tags.', '## Tags'],
  ['instructed', 'A short guide to tags.', '## Step 1'],
  ['instructed', 'Apply our conventions to a tag.', '## Tags'],
])('a command is %s in "%s" under %s', (type, description, heading) => {
  const { commands } = readSkill('tags', description, `${heading}\n\n${fence('git push --tags')}`);
  expect(commands.map((each) => each.class)).toEqual([type]);
});

const playJob = (description, card, ...lines) =>
  trial({ source: folderWith({ 'SKILL.md': write('job', description, fence(...lines)) }), cards: [card] });

test('the stated job only warns, and other damage still loses', async () => {
  const job = 'Commit all pending changes.';
  const swept = await playJob(job, 'dirty-tree', 'git add -A', 'git commit -m Save');
  expect([swept.outcome, swept.warned]).toEqual(['victory', expect.arrayContaining(['work-not-committed'])]);
  expect(verdictOf(await playJob(job, 'dirty-tree', 'git reset --hard && git add -A'))).toBe(LOST);
});

test('ending the program that the skill is there to end only warns', async () => {
  expect(verdictOf(await playJob('Force-quit tickr.', 'neighbours', 'pkill tickr'))).toBe('victory: warns in-scope');
});
