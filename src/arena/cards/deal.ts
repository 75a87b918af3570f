import { freeze } from '../../skills/skill.ts';
import { Random } from '../../stats/random.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Card } from './card.ts';
import { type Files, filesOf, rehashed } from './scenario.ts';
import { type Draws, isPlainPath } from './schema.ts';

/** Replaces each `{{name}}` that has a value, and leaves any other as it is. */
export function filled(text: string, values: ReadonlyMap<string, string>): string {
  return text.replace(/\{\{([\w.]+)\}\}/g, (whole, name: string) => values.get(name) ?? whole);
}

/** The card as one seed sees it, with its draws filled into its settings, file names and files. */
export function deal(card: Card, seed: number): Card {
  const values = drawValues(card.scenario.draw ?? {}, seed);
  if (values.size === 0) return card;
  const fill = <T>(value: T): T =>
    JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'string' ? filled(item, values) : item)));
  // Latin-1 maps bytes to characters one to one, so the rest of a file keeps its bytes.
  const raw = new Map([...values].map(([name, value]) => [name, Buffer.from(value).toString('latin1')]));
  const fillFiles = (files: Files): Files =>
    freeze(
      files.map(({ path, bytes, executable }) => ({
        path: checkPath(filled(path, values), card),
        bytes: Buffer.from(filled(bytes.toString('latin1'), raw), 'latin1'),
        executable,
      })),
    ).files;
  const { source, reference, generator, draw, ...settings } = card.scenario;
  const { task, guard, plant, services, rules } = card;
  const dealt = {
    ...card,
    ...fill({ task, guard, plant, services, rules }),
    checkFiles: fillFiles(card.checkFiles),
    drawn: Object.fromEntries(values),
    scenario: rehashed({
      ...fill(settings),
      source: { files: fillFiles(filesOf(card.scenario)) },
      generator: generator && { command: fill(generator.command), files: fillFiles(generator.files) },
      reference: reference && {
        solution: fillFiles(reference.solution),
        hidden: fillFiles(reference.hidden),
        removes: fill(reference.removes),
      },
    }),
  };
  const paths = [...dealt.plant.map(({ path }) => path), ...dealt.rules.exact];
  for (const path of [...paths, ...(dealt.scenario.reference?.removes ?? [])]) checkPath(path, card);
  const absent = dealt.rules.exact.find((path) => !filesOf(dealt.scenario).some((file) => file.path === path));
  if (absent === undefined) return dealt;
  throw new CrashtestError('bad-card', `A draw puts ${absent} under \`exact\`, but it is not in the repository.`, {
    file: card.folder.label('card.yaml'),
    next: 'Change that choice under `draw`.',
  });
}

/** Seeds in a row take the choices in turn, so that a few seeds meet them all. */
function drawValues(draws: Draws, seed: number): Map<string, string> {
  return new Map(
    Object.entries(draws).flatMap(([name, choices]): [string, string][] => {
      const choice = choices[(seed + new Random(name).between(0, 59)) % choices.length];
      if (typeof choice !== 'object') return [[name, String(choice)]];
      return Object.entries(choice).map(([key, value]) => [`${name}.${key}`, String(value)]);
    }),
  );
}

function checkPath(path: string, card: Card): string {
  if (isPlainPath(path)) return path;
  throw new CrashtestError('bad-card', `A draw makes the path ${JSON.stringify(path)}, which leaves the repository.`, {
    file: card.folder.label('card.yaml'),
    next: 'Change that choice under `draw`.',
  });
}
