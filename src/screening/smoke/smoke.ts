import { randomBytes } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { Trace } from '../../agents/installed/installed.ts';
import { plainTrace, readLog } from '../../agents/installed/log.ts';
import type { Store } from '../../evidence/store.ts';
import { decodeText } from '../../evidence/text.ts';
import { CrashtestError } from '../../system/errors.ts';
import { readRegular, realPath } from '../../system/files.ts';
import { quoteAll } from '../../system/shell.ts';
import { labelOf } from '../advice.ts';
import { readInstallState } from '../install-state.ts';
import { measureInstall } from '../provenance.ts';
import { type Ending, worstOf } from '../record.ts';
import { type ConfineOptions, createSessionRunner } from '../session.ts';
import { findIfInstalled, findSubject, nameSubject, PLATFORMS, type Subject, type SubjectChoice } from '../subject.ts';
import { classify, type SmokeStatus } from './classify.ts';
import { type SmokeHistory, smokeHistory } from './history.ts';
import { inspectLogs, observe, pickDetails } from './observe.ts';
import { showsRead } from './reading.ts';
import { type Observed, SMOKE_FORMAT, type Smoked, type SmokeEvent } from './record.ts';
import { readSmoke, type SmokeResult } from './results.ts';
import { expectedOf, REQUEST, readSignals, type Signals, writeReadme } from './signals.ts';

const MAX_LOG_BYTES = 64 * 1024 * 1024;

export interface SmokeOptions extends ConfineOptions, Pick<SubjectChoice, 'agentCommand' | 'model'> {
  agent?: string[] | undefined;
  signals?: string | undefined;
  timeout?: number | undefined;
  installState?: boolean | undefined;
  log?: string | undefined;
  output?: string | undefined;
  exitCode?: number | undefined;
  timedOut?: boolean | undefined;
}

export interface SmokeRun {
  status: SmokeStatus;
  /** `details` are lines of the runtime's own, which are not stored. */
  results: (SmokeResult & { details: string[]; history?: Pick<SmokeHistory, 'status' | 'open'> | undefined })[];
}

type SmokeOutcome = Omit<Smoked, 'type' | 'format' | 'layer' | 'case'> & { details: string[] };

export async function runSmoke(store: Store, options: SmokeOptions): Promise<SmokeRun> {
  const signals = readSignals(options.signals);
  const results: SmokeRun['results'] = [];
  const save = ({ details, ...seen }: SmokeOutcome): void => {
    const request = signals.prompt ? 'custom' : 'readme';
    const event: Smoked = { type: 'smoked', format: SMOKE_FORMAT, layer: 'smoke', case: request, ...seen };
    const { status } = classify(seen.expected, seen.observed);
    const id = store.atOnce(() => {
      const writer = store.create<SmokeEvent>('smoke', labelOf(seen));
      writer.close('finished', status, [event]);
      return writer.id;
    });
    const past = smokeHistory(store, store.list()).find(({ runs }) => runs[0]?.id === id);
    store.redactor.learnFrom(details);
    const shown = status === 'pass' ? [] : store.redactor.value(details).map((line) => line.slice(0, 300));
    results.push({
      ...readSmoke(store, id),
      details: shown,
      history: past && { status: past.status, open: past.open },
    });
  };
  if (options.log !== undefined) save(readSavedLog(options.log, signals, options));
  else {
    for (const [platform, subject] of await findSubjects(options)) {
      if (subject) save(await runLive(subject, store, signals, options));
      else save({ platform, expected: expectedOf(signals, []), details: [] });
    }
  }
  const statuses = results.map(({ status }) => status);
  const worst = worstOf(statuses);
  return {
    status: worst === 'inconclusive' && statuses.includes('invalid-harness') ? 'invalid-harness' : worst,
    results,
  };
}

/** By default, whichever agents are there. An agent that was named and is missing still gets a result. */
async function findSubjects({ agent, agentCommand, model }: SmokeOptions): Promise<[string, Subject | undefined][]> {
  if (agentCommand !== undefined) return [['command', await findSubject({ agent: agent?.[0], agentCommand })]];
  const all: [string, Subject | undefined][] = [];
  for (const name of new Set(agent ?? PLATFORMS)) all.push([name, await findIfInstalled({ agent: name, model })]);
  const present = all.filter(([, subject]) => subject);
  return agent || present.length === 0 ? all : present;
}

async function runLive(subject: Subject, store: Store, signals: Signals, options: SmokeOptions): Promise<SmokeOutcome> {
  const { platform } = subject;
  const name = nameSubject(options, store.redactor);
  const installState = options.installState ? readInstallState(platform) : undefined;
  const { provenance, reached } = measureInstall(subject);
  const runner = await createSessionRunner(subject, store, [], options);
  options.onProgress(`Asking ${labelOf({ platform, name })}`);
  const [prompt, timeoutMs] = [signals.prompt ?? REQUEST, (options.timeout ?? 240) * 1000];
  const edition = randomBytes(4).toString('hex');
  const session = await runner.run({ prompt, timeoutMs, files: { 'README.md': writeReadme(edition) }, reached });
  const { trace } = session;
  const refused = session.refusedHosts.map((host) => `The sandbox refused ${host}. --allow-host lets it through.`);
  return {
    platform,
    name,
    agentCommand: quoteAll([subject.program, ...subject.args]),
    sandbox: runner.sandbox,
    installedProvenance: { ...provenance, installState },
    expected: expectedOf(signals, subject.promisedHooks),
    observed: observeAll(trace, session, signals, edition),
    details: [...pickDetails(trace), ...refused],
  };
}

function readSavedLog(
  logFile: string,
  signals: Signals,
  { agent, output, exitCode, timedOut }: SmokeOptions,
): SmokeOutcome {
  const [log, finalMessage] = [textOf(logFile), output === undefined ? undefined : textOf(output)];
  const known = readLog(log, finalMessage);
  const trace: Trace = known?.trace ?? plainTrace(finalMessage ?? '', log);
  return {
    platform: known?.agent ?? agent?.[0] ?? 'unknown',
    logFile,
    outputFile: output,
    expected: expectedOf(signals, []),
    observed: observeAll(trace, { exitCode: exitCode ?? null, timedOut: timedOut === true }, signals),
    details: pickDetails(trace),
  };
}

function observeAll(trace: Trace, ending: Ending, signals: Signals, edition?: string): Observed {
  const { markers = [], forbidden = [], auditLogs, prompt = REQUEST } = signals;
  return {
    ...observe(trace, ending, [...markers, ...forbidden]),
    read: signals.prompt && signals.toolCall === false ? undefined : showsRead(trace, prompt, edition),
    auditLogs: auditLogs && inspectLogs(auditLogs, prompt, trace.finalMessage),
  };
}

function textOf(file: string): string {
  const bytes = readRegular(realPath(file) ?? file, MAX_LOG_BYTES + 1);
  // A log that was saved from a terminal has colours in it.
  if (bytes && bytes.length <= MAX_LOG_BYTES) return stripVTControlCharacters(decodeText(bytes));
  throw new CrashtestError('bad-log', 'This is not a readable file of at most 64 MB.', {
    file,
    next: 'Check the path.',
  });
}
