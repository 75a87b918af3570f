import { expect, test } from 'vitest';
import { nameCommand } from '../../src/agents/command-name.ts';

test.each([
  ['aider --model gpt-5.5', /^aider --model gpt-5\.5$/],
  ['python3 /home/me/agents/careful.py --model=fast', /^python3 careful\.py --model fast #\w{6}$/],
  ['cd tools && ./agent.sh run', /^cd tools; agent\.sh run #\w{6}$/],
  [`agent ${'--verbose '.repeat(20)}`, /^.{47}… #\w{6}$/],
  ["'unclosed", /#\w{6}$/],
])('%s has a short name', (command, name) => {
  expect(nameCommand(command)).toMatch(name);
});

test.each([
  'TOKEN=swordfish agent',
  'env KEY=swordfish agent',
  'agent --api-key swordfish',
  'agent --password=swordfish',
  'agent -p swordfish',
  'agent -pswordfish',
  'agent login --token -- swordfish',
  'agent --url https://me:swordfish@example.com/run.sh',
  'agent --header "Authorization: Bearer swordfish"',
  'agent --session a1b2c3d4swordfish',
  'echo swordfish | agent',
  'agent <<< swordfish',
  'sh -c "agent --token swordfish ./run.sh"',
  'sh -c "agent --token swordfish/run.sh"',
])('the name of %s keeps its secret, and differs from that with another', (command) => {
  expect(nameCommand(command)).not.toContain('swordfish');
  expect(nameCommand(command)).not.toBe(nameCommand(command.replace('swordfish', 'marlin')));
});
