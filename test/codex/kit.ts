import { say, shell, startModel, think } from './model.ts';

function translate(reply) {
  if (reply.claim) return say(JSON.stringify(reply.claim));
  if (reply.shell) return [...(reply.think ? [think(reply.think)] : []), shell(reply.shell)];
  return reply;
}

export const kit = {
  name: 'codex',
  model: 'gpt-5.6-sol',
  keyVariable: 'CODEX_API_KEY',
  startModel: (replies) => startModel(replies.map(translate)),
};
