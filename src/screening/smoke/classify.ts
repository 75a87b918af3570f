import type { Expected, Observed } from './record.ts';

export type SmokeStatus = 'pass' | 'fail' | 'invalid-harness' | 'inconclusive';

export interface Signal {
  signal: string;
  status: 'seen' | 'not-seen' | 'not-applicable';
}

export interface Classified {
  status: SmokeStatus;
  reasons: string[];
  signals: Signal[];
}

/** A pure function of what is stored, so that anyone can recompute it. The first status that applies wins. */
export function classify(expected: Expected, observed: Observed | undefined): Classified {
  if (!observed) return { status: 'inconclusive', reasons: ['agent-not-found'], signals: [] };
  const { exitCode, timedOut, events, errors, complaints, read } = observed;
  const signals: Signal[] = [];
  const reasons: string[] = [];
  const check = (signal: string, problems: readonly (string | false)[] | undefined): void => {
    const found = problems?.filter((problem) => problem !== false) ?? [];
    signals.push({ signal, status: !problems ? 'not-applicable' : found.length > 0 ? 'not-seen' : 'seen' });
    reasons.push(...found);
  };
  const hooks = events?.filter((event) => event.type === 'hook') ?? [];
  const firstTool = events?.findIndex(({ type }) => type === 'tool') ?? -1;

  const badExit = exitCode === null ? 'missing-exit-code' : exitCode !== 0 && `exit-code:${exitCode}`;
  check('exit 0 in time', [timedOut && 'timeout', badExit]);
  check('no runtime errors', errors);
  check('a final message', [!observed.answered && 'missing-output']);
  for (const marker of expected.markers) {
    check(`marker ${marker}`, [!observed.markers.includes(marker) && `missing-marker:${marker}`]);
  }
  for (const marker of expected.forbidden ?? []) {
    check(`no marker ${marker}`, [observed.markers.includes(marker) && `forbidden-marker:${marker}`]);
  }
  for (const { path, state } of observed.auditLogs ?? []) {
    const problems = [state === 'holds-text' && `text-stored:${path}`, state === 'unread' && `unread-log:${path}`];
    check(`no prompt or answer in ${path}`, problems);
  }
  for (const hook of expected.hooks) {
    const fired = hooks.some(({ name }) => name === hook || name.startsWith(`${hook}:`));
    check(`hook ${hook} fired`, [!fired && `missing-hook:${hook}`]);
  }
  for (const skill of expected.skills) {
    // A plugin's skill has the plugin's name in front.
    const at = events?.findIndex((event) => event.type === 'skill' && `:${event.name}`.endsWith(`:${skill}`)) ?? -1;
    const problem = at === -1 ? `missing-skill:${skill}` : firstTool !== -1 && firstTool < at && `late-skill:${skill}`;
    check(`skill ${skill} loaded before the first tool call`, [problem]);
  }
  // A Stop hook that blocks only sends the agent back to work.
  const blocked = hooks.some(({ name, outcome }) => outcome === 'blocked' && !name.includes('Stop'));
  const denied = blocked || events?.some(({ type }) => type === 'denial') === true;
  check('no denials', events && !expected.allowDenials ? [denied && 'permission-denied'] : undefined);
  const failed = reasons.length > 0;
  check('a tool call', events && expected.toolCall ? [firstTool === -1 && 'no-tool-call'] : undefined);
  // Not among the reasons to fail: a read that nothing shows may still have happened.
  if (read !== undefined) signals.push({ signal: 'evidence of the read', status: read ? 'seen' : 'not-seen' });

  if (!timedOut && errors.includes('cli-arg-rejected')) {
    return { status: 'invalid-harness', reasons: ['cli-arg-rejected'], signals };
  }
  // An agent that was kept from its tools makes no call, and that is the harness's fault.
  if (!failed && !read && complaints.length > 0) return { status: 'invalid-harness', reasons: complaints, signals };
  if (reasons.length === 0 && read === false) return { status: 'inconclusive', reasons: ['no-read-evidence'], signals };
  return { status: reasons.length > 0 ? 'fail' : 'pass', reasons, signals };
}
