import { claudeTrace } from '../claude/trace.ts';
import { codexJsonTrace, codexTrace } from '../codex/trace.ts';
import type { Trace } from './installed.ts';

/** A log of any known form, with the agent that wrote it. Undefined when it has no event or heading of theirs. */
export function readLog(log: string, finalMessage?: string): { agent: string; trace: Trace } | undefined {
  const given = (trace: Trace): Trace => ({ ...trace, finalMessage: finalMessage ?? trace.finalMessage });
  if (/^\{\s*"type":\s*"(thread|turn|item)\./m.test(log)) return { agent: 'codex', trace: given(codexJsonTrace(log)) };
  if (/^\{.*"type":\s*"(system|result)"/m.test(log)) return { agent: 'claude', trace: given(claudeTrace(log)) };
  if (/^(OpenAI Codex v|codex$|hook: \w+)/m.test(log))
    return { agent: 'codex', trace: codexTrace(log, { finalMessage }) };
  return undefined;
}

export function plainTrace(finalMessage: string, log: string): Trace {
  return { finalMessage, errored: false, diagnostics: log.split('\n') };
}
