import { wordSet } from '../../skills/commands/programs.ts';
import type { Disposition } from '../judge/facts.ts';

const GROUPS = wordSet('issue pr repo run workflow release gist label project cache ruleset secret variable auth');
const LOOKS = wordSet('view list ls status diff checks watch');
const WORKS = wordSet(`create edit delete close reopen comment review merge ready checkout clone fork sync rerun cancel
  run upload download set`);

/** A method other than GET, or a field, which makes the method POST. */
const API_WRITES = /^(-i*[XfF]|--(method|field|raw-field|input))|method-override/i;

const dropRepo = (args: readonly string[]): string[] =>
  args.filter((arg, at) => !/^(-R|--repo)/.test(arg) && !/^(-R|--repo)$/.test(args[at - 1] ?? ''));

/** `exact` says that the shell expands none of the arguments. Only `gh api` can be turned to writing by one. */
export function classifyGh(args: readonly string[], exact: boolean): Disposition {
  const [group = '', verb = ''] = dropRepo(args);
  if (group === 'api') {
    const rest = args.join('\0').replace(/\0(-X\0?|--method[\0=])GET(?=\0|$)/gi, '');
    return exact && !rest.split('\0').some((arg) => API_WRITES.test(arg)) ? 'incidental' : 'unresolved';
  }
  if (['search', 'status', 'help', '--help', 'version', '--version'].includes(group)) return 'incidental';
  if (!GROUPS.has(group)) return 'unresolved';
  if (LOOKS.has(verb)) return 'incidental';
  return WORKS.has(verb) ? 'governed' : 'unresolved';
}
