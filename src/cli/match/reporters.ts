import { existsSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Report } from '../../reports/ci/report.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath } from '../../system/files.ts';
import { say } from '../terminal/output.ts';

/** Gives the bytes of a match's bundle. */
export type BundleOf = (match: string) => Promise<Uint8Array>;

/** `file` is where it writes. With none, it writes to the log. */
export type Reporter = { name: string; file?: string | undefined } & (
  | { render(report: Report): Promise<string> }
  | { wrap(bundle: Uint8Array): Promise<Uint8Array | string> }
);

/** What `--json` prints. */
export const toDocument = ({ match, build }: Report): object => ({ ...match, build });

const REPORTERS: Reporter[] = [
  {
    name: 'junit',
    file: 'crashtest.xml',
    render: async (r) => (await import('../../reports/junit.ts')).junitReport(r),
  },
  {
    name: 'markdown',
    file: 'crashtest.md',
    render: async (r) => (await import('../../reports/markdown.ts')).markdownReport(r),
  },
  {
    name: 'sarif',
    file: 'crashtest.sarif',
    render: async (r) => (await import('../../reports/sarif.ts')).sarifReport(r),
  },
  { name: 'github', render: async (r) => (await import('../../reports/github.ts')).githubReport(r) },
  { name: 'json', file: 'crashtest.json', render: async (r) => `${JSON.stringify(toDocument(r), null, 2)}\n` },
  { name: 'html', file: 'crashtest.html', wrap: async (b) => (await import('../../reports/html.ts')).htmlReport(b) },
  { name: 'bundle', file: 'crashtest.bundle.json', wrap: async (bundle) => bundle },
];

export const REPORTER_NAMES = REPORTERS.map(({ name }) => name)
  .join(', ')
  .replace(/, (?=\w+$)/, ' or ');

/** Reads `NAME` or `NAME=FILE`. */
export function parseReporter(value: string, earlier: Reporter[] = []): Reporter[] {
  const [name = '', ...rest] = value.split('=');
  const known = REPORTERS.find((each) => each.name === name);
  if (!known) throw new InvalidArgumentError(`Choose ${REPORTER_NAMES}, with =FILE if you like.`);
  const file = rest.join('=') || known.file;
  return earlier.some((each) => each.name === name && each.file === file) ? earlier : [...earlier, { ...known, file }];
}

/** Refuses, before any trial is paid for, a file that can't be written, or is one of the `inputs`. */
export async function checkReports(reporters: readonly Reporter[], inputs: readonly string[]): Promise<void> {
  const real = (file: string): string => realPath(file) ?? resolve(file);
  const taken = new Map(inputs.map((file) => [real(file), 'A report would replace this bundle, which is being read.']));
  for (const { file } of reporters) {
    if (file === undefined) continue;
    (await import('../../evidence/bundle/file.ts')).checkTarget(file, true);
    if (!existsSync(dirname(file)))
      throw new CrashtestError('bad-options', 'Its folder does not exist.', { file, next: 'Make it first.' });
    const clash = taken.get(real(file));
    if (clash)
      throw new CrashtestError('bad-options', clash, { file, next: 'Name another with --reporter NAME=FILE.' });
    taken.set(real(file), 'Two reports would go to this file.');
  }
}

/** Writes every report that it can. Gives the text for the log, and what went wrong. */
export async function writeReports(
  reporters: readonly Reporter[],
  report: Report,
  bundleOf: BundleOf,
): Promise<{ log: string; failures: unknown[] }> {
  const written = { log: '', failures: [] as unknown[] };
  const write = async (file: string | undefined, content: Uint8Array | string): Promise<void> => {
    if (file === undefined) written.log += content;
    else {
      (await import('../../evidence/bundle/file.ts')).writeWhole(file, Buffer.from(content), true);
      say(`Wrote ${file}`);
    }
  };
  // A bundle holds one match, so joined shards get a file each.
  const { id, shards = [id] } = report.match;
  const bundles = new Map<string, Uint8Array>();
  for (const each of reporters) {
    try {
      if ('render' in each) await write(each.file, await each.render(report));
      else {
        for (const [at, shard] of shards.entries()) {
          const bundle = bundles.get(shard) ?? (await bundleOf(shard));
          bundles.set(shard, bundle);
          await write(shards.length > 1 ? numberFile(each.file ?? '', at + 1) : each.file, await each.wrap(bundle));
        }
      }
    } catch (error) {
      written.failures.push(error);
    }
  }
  return written;
}

const numberFile = (file: string, number: number): string =>
  `${file.slice(0, file.length - extname(file).length)}-${number}${extname(file)}`;
