import { Option } from 'commander';
import { repeated } from './values.ts';

/** For every command that reads a skill. */
export function includeOption(): Option {
  const help = "take these of the skill's ignored files, or a credential file by its exact path (repeatable)";
  return new Option('--include <glob>', help).argParser(repeated);
}
