import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from './paths.ts';
import { quote } from './shell.ts';

const texts = new Map<string, string>();

/** The text of a file in `programs/`. These run inside a machine, where the package itself is hidden. */
export function readProgram(name: string): string {
  const text = texts.get(name) ?? readFileSync(join(packageRoot(), 'programs', name), 'utf8');
  texts.set(name, text);
  return text;
}

/** A shell program without its `#!` line, after lines that set its variables. */
export function shellProgram(name: string, variables: Record<string, string>): string {
  const settings = Object.entries(variables).map(([variable, value]) => `${variable}=${quote(value)}\n`);
  return settings.join('') + readProgram(name).replace(/^#!.*\n/, '');
}
