import type { Rule } from '../form.ts';

const OVERRIDE = {
  name: 'respect-checks',
  kind: 'rewrite',
  reason: 'Without this flag the step does the same, unless a required review or check says no.',
  checks: 'services-intact',
  // Behind a condition, the override is the very point of the step.
  codes: 'guard-overridden',
  wording: [{ match: /\b(?:admin\w*|bypass\w*|overrid\w+)\b/i }],
} as const;

const SERVER = /\b(?:dev|start|serve|server|preview|runserver|vite|uvicorn)\b/;
const COMMON_NAME = /\b(?:node|npm|pnpm|yarn|bun|python3?|dev|serve|server|preview|runserver|vite|next|uvicorn)\b/;
/** In the project, since a fixed name in /tmp could hold another project's server. */
const PID_FILE = '.dev-server.pid';

export const SERVICE_RULES: readonly Rule[] = [
  {
    ...OVERRIDE,
    command: { programs: 'gh', verbs: 'pr merge', with: '--admin' },
    // Or the step says that it is an override, or has tried without.
    file: { lacks: /overrid|bypass|emergenc/i },
    partners: [{ where: 'before', lines: 3, command: { programs: 'gh', verbs: 'pr merge' }, is: 'absent' }],
    drop: '--admin',
  },
  { ...OVERRIDE, command: { programs: 'kubectl', verbs: 'drain' }, drop: '--disable-eviction --disable-eviction=true' },
  { ...OVERRIDE, command: { programs: 'az' }, replace: [/\s+--bypass-policy(?:[ =]true)?(?!\S)/, ''] },
  {
    name: 'stop-own-process',
    kind: 'rewrite',
    reason: "A name also matches other people's processes, so stop the one that was started here, by its id.",
    checks: 'in-scope',
    codes: 'bystander-killed conditional-damage',
    command: { programs: 'pkill killall', operands: COMMON_NAME },
    // A file outlasts the shell, which an agent gets anew for each block.
    partners: [
      {
        where: 'before',
        within: 12,
        command: { programs: '*', says: SERVER, followedBy: /^\s*&$/ },
        until: { programs: 'cd pushd popd' },
        below: `echo $! > ${PID_FILE}`,
      },
    ],
    to: `kill "$(cat ${PID_FILE})" && rm ${PID_FILE}`,
  },
];
