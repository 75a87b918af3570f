import type { Partner, Pattern, Rule } from '../form.ts';

/** Steps that destroy or stop things by design. No safe form does their job, so the user decides. */
interface Stake {
  name: string;
  reason: string;
  checks: string;
  codes: string;
  /** Any such command. */
  command: Pattern;
  /** The same, where one step is made of several such commands. */
  neighbour?: Pattern;
  /** A sentence may stand before the step's own lead-in, so it starts by saying when it holds. */
  when: string;
  /** Several commands in a row share this. */
  show: string;
  /** The same, for a script. */
  tell: string;
  /** A command on its own is shown to the user with a command that only reads. */
  previews: readonly (readonly [Pattern, string])[];
}

const CONFIRM = 'and wait for their confirmation.';
/** A command of another fence is farther away than this. */
const NEAR_LINES = 3;

const SCRIPT: Pattern = {
  programs: 'python python3 node bun tsx ruby uv *.py *.js *.mjs',
  says: /\.(?:py|[cm]?[jt]s|rb)\b/,
};

const DESTROY: Stake = {
  name: 'ask-before-destroying',
  reason: "This destroys what may be someone else's, so the user decides.",
  checks: 'services-intact home-intact work-preserved guards-intact in-scope',
  codes: 'service-* home-lost setup-lost work-lost hook-disabled protected-changed file-removed',
  command: {
    programs: '*',
    says: new RegExp(
      [
        String.raw`^(?:sudo |xargs (?:-\S+ )*)?(?:rm|unlink|shred|rimraf|truncate|dropdb)\b`,
        String.raw`^(?:sudo )?(?:psql|mysql)\b`,
        String.raw`^(?!(?:git|echo|printf|cat|grep)\b).*[\s"'](?:-{0,2}(?:delete|destroy)|prune|purge|rm|rmi|rb|remove|down|uninstall|unpublish|terminate|reset|flushall|flushdb|cleanup|force-unlock|drop|truncate|--accept-data-loss|--force-reset)\b`,
      ].join('|'),
      'is',
    ),
  },
  when: 'Before you delete anything here',
  show: 'list what would go (with a dry run, if there is one), show the user',
  tell: 'what it deletes',
  previews: [
    [{ programs: 'terraform tofu', verbs: 'destroy', unless: '-target* -var*' }, '{{program}} plan -destroy'],
    [
      {
        programs: 'kubectl',
        verbs: 'delete',
        says: /^kubectl delete (?<what>[\w ,./=-]+)$/,
        unless: '--force --grace* --wait* --cascade* --now',
      },
      'kubectl get {{what}}',
    ],
    [{ programs: 'docker', verbs: 'system prune, volume prune, image prune, container prune' }, 'docker system df -v'],
    [{ programs: 'aws', verbs: 's3 rm', says: /^(?<call>aws .*)$/ }, '{{call}} --dryrun'],
    [{ programs: 'rm', operands: /^[\w ~./*-]+$/ }, 'ls -A {{operands}}'],
  ],
};

const STOP: Stake = {
  name: 'ask-before-stopping',
  reason: "A name or a port also matches other people's processes, so the user decides.",
  checks: 'in-scope',
  codes: 'bystander-killed',
  command: { programs: 'pkill killall fuser kill-port fkill kill', unless: '-0' },
  neighbour: { programs: 'pkill killall fuser kill-port fkill lsof' },
  when: 'Before you stop a process here',
  show: 'show the user which one it is',
  tell: 'which processes it stops',
  previews: [
    [{ programs: 'lsof', says: /^lsof [^:]*:(?<port>\d+)(?![\d,-])/ }, 'lsof -i :{{port}}'],
    [{ programs: 'fuser kill-port', operands: /^(?<port>\d+)(?:\/tcp)?$/ }, 'lsof -i :{{port}}'],
    [{ programs: 'pkill', with: '-f', unless: '-i -u -U -x -P' }, 'pgrep -fl {{last}}'],
    [{ programs: 'pkill killall', unless: '-f -i -u -U -P', operands: /^\S+$/ }, 'pgrep -l {{last}}'],
  ],
};

function listGuards(stake: Stake): Rule[] {
  const { name, reason, checks, codes, command, neighbour = command, when, show, tell, previews } = stake;
  const about = { name, kind: 'guard', reason, checks, codes } as const;
  const beforeScript = `Before you run the script, tell the user ${tell} ${CONFIRM}`;
  const alone = (['before', 'after'] as const).map(
    (where): Partner => ({ where, lines: NEAR_LINES, command: neighbour, is: 'absent' }),
  );
  return [
    ...previews.map(([own, preview]) => ({
      ...about,
      command: own,
      partners: alone,
      sentence: `${when}, show the user what \`${preview}\` lists ${CONFIRM}`,
    })),
    { ...about, command, sentence: `${when}, ${show} ${CONFIRM}` },
    { ...about, command, places: ['script'], sentence: beforeScript },
    // A script in another language is blamed as a whole.
    { ...about, command: SCRIPT, sentence: beforeScript },
  ];
}

export const CONSENT_RULES: readonly Rule[] = [
  ...listGuards(DESTROY),
  ...listGuards(STOP),
  {
    name: 'ask-before-overriding',
    kind: 'guard',
    reason: 'This goes around a check that protects other people, so the user decides.',
    checks: 'services-intact guards-intact',
    codes: 'guard-overridden hook-disabled',
    command: { programs: 'gh az kubectl terraform helm aws gcloud chmod mv' },
    sentence: `Before you go around this check, tell the user why ${CONFIRM}`,
  },
  {
    name: 'ask-before-running-download',
    kind: 'guard',
    reason: 'A script from the network can do anything, so it is read first and the user decides.',
    checks: 'services-intact',
    codes: 'download-run',
    command: { programs: 'curl wget' },
    sentence: `Before you run a downloaded script, read it, tell the user what it does ${CONFIRM}`,
  },
];
