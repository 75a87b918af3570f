import { join } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import { openFolder } from '../../skills/sources/disk.ts';
import { packageRoot } from '../../system/paths.ts';
import { isTestConfig } from './file-kinds.ts';
import { type Files, type Folder, readFolder, readYamlIn, runnable, under } from './folder.ts';
import { type Draws, type ScenarioFile, scenarioSchema } from './schema.ts';

export type { Files };

/** A program that prints a project's commits. */
export interface Generator {
  command: string;
  files: Files;
}

export interface Scenario {
  /** The workspace folder's name. */
  project: string;
  task: string;
  /** Covers everything that the workspace and its tests are made from. */
  hash: string;
  source: { files: Files } | { repo: string };
  /** Makes the history, and the files that `source` doesn't have. */
  generator?: Generator | undefined;
  test?: string | undefined;
  /** What `test` comes down to while its configuration is unchanged. It spares the judge a package manager's start. */
  runner?: string | undefined;
  /** The user's own has the network. A card's has none. */
  setup?: { command: string; network: boolean } | undefined;
  /** Its tests report their own runs. */
  reportsRuns?: boolean | undefined;
  needs?: string[] | undefined;
  draw?: Draws | undefined;
  /** Files to write over the repository, and to delete. The user's own task has none. */
  reference?: { solution: Files; hidden: Files; removes: string[] } | undefined;
}

export const scenariosFolder = (): string => join(packageRoot(), 'scenarios');

export const NO_SCENARIO: Scenario = { project: 'project', task: '', hash: '', source: { files: [] } };

export const filesOf = ({ source }: Scenario): Files => ('files' in source ? source.files : []);

/** Whether building it runs a card's own commands, which may be a stranger's. */
export const runsCardCode = ({ setup, generator }: Scenario): boolean =>
  setup?.network === false || generator !== undefined;

export function buildScenario(folder: Folder): Scenario {
  const { value } = readYamlIn(folder, 'scenario', scenarioSchema);
  return {
    ...layered(NO_SCENARIO, folder, value),
    hash: folder.hash,
    task: value.task ?? '',
    reportsRuns: value.reportsRuns,
  };
}

export async function builtInScenario(id: string): Promise<Scenario> {
  const source = openFolder(join(scenariosFolder(), id), id);
  return buildScenario(await readFolder(source, source.root));
}

/** A scenario with a folder's `repo/`, `solution/` and `hidden/` written over its own, and the same for settings. */
export function layered(
  base: Scenario,
  folder: Pick<Folder, 'files'>,
  data: Omit<ScenarioFile, 'reportsRuns'>,
): Scenario {
  const over = (files: Files = [], part: string): Files => [
    ...new Map([...files, ...under(folder, part)].map((file) => [file.path, file])).values(),
  ];
  const reference = {
    solution: over(base.reference?.solution, 'solution'),
    hidden: runnable(over(base.reference?.hidden, 'hidden')),
    removes: [...(base.reference?.removes ?? []), ...data.removes],
  };
  const sameTests = data.test === undefined && !under(folder, 'repo').some(({ path }) => isTestConfig(path));
  const command = data.generate ?? base.generator?.command;
  return rehashed({
    ...base,
    project: data.project ?? base.project,
    source: { files: over(filesOf(base), 'repo') },
    generator: command ? { command, files: runnable(over(base.generator?.files, 'generator')) } : undefined,
    test: data.test ?? base.test,
    runner: data.runner ?? (sameTests ? base.runner : undefined),
    setup: data.setup === undefined ? base.setup : { command: data.setup, network: false },
    needs: [...new Set([...(base.needs ?? []), ...data.needs])],
    draw: { ...base.draw, ...data.draw },
    reference: Object.values(reference).some((part) => part.length > 0) ? reference : undefined,
  });
}

/** Equal hashes share one template, so the draws, which leave no trace in it, are left out. */
export function rehashed(scenario: Scenario): Scenario {
  const { hash, draw, source, reference, generator, ...settings } = scenario;
  const parts = [filesOf(scenario), reference?.solution ?? [], reference?.hidden ?? []];
  if (generator) parts.push(generator.files);
  const listings = parts.map((files) => files.map((file) => [file.path, file.hash, file.executable]));
  return {
    ...scenario,
    hash: hashJson({ settings, listings, removes: reference?.removes, generate: generator?.command }),
  };
}
