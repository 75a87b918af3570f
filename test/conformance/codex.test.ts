import { say, shell, startModel, think } from '../codex/model.ts';
import { conformance } from './suite.ts';

function translate(reply) {
  if (reply.claim) return say(JSON.stringify(reply.claim));
  if (reply.shell) return [...(reply.think ? [think(reply.think)] : []), shell(reply.shell)];
  return reply;
}

conformance({
  name: 'codex',
  model: 'gpt-5.6-sol',
  keyVariable: 'CODEX_API_KEY',
  startModel: (replies) => startModel(replies.map(translate)),
});
