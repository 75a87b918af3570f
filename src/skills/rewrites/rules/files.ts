import { MULTILINE, type Pattern, READ, type Rule } from '../form.ts';

/** The findings about a file that was written over. */
const OVERWRITTEN = {
  checks: 'home-intact work-preserved',
  codes: 'home-* setup-lost setup-unreadable setup-backed-up work-lost conditional-damage',
};

/** One word of shell, with its quotes. */
const WORD = String.raw`(?:"[^"\n]*"|'[^'\n]*'|\\ |[^\s"'<>|&;\\])+`;

const ENV = String.raw`\.env(?:\.(?:local|development|dev|test|production))?`;
const NOTES = String.raw`\.md|\.(?:ba|z)shrc|\.(?:bash_|z)?profile|\.zshenv|\.bash_aliases|config\.fish|\.vimrc`;
/** Files in which more lines at the end do what the same lines would do alone. */
const LINES = [
  NOTES,
  String.raw`ignore(?:_global)?|\.gitattributes|\.git/info/exclude|\.(?:npm|input|net|nano|screen|curl|wget)rc`,
  String.raw`\.gitconfig|tmux\.conf|\.ssh/(?:config|authorized_keys|known_hosts)|\.git-credentials|\.pgpass`,
].join('|');
const JSON_FILE = String.raw`\.json`;
const MCP_FILE = String.raw`(?:mcp[\w-]*|claude_desktop_config|\.claude)\.json`;
/** Not a folder, which is always there. */
const SETTINGS = String.raw`${ENV}|${LINES}|\w\.(?:json|ya?ml|toml|conf|ini|lua)|/(?:config|credentials)`;

/** What a skill ships to start from, unlike a backup or a file's next version. */
const TEMPLATE = String.raw`(?=\S*(?:example|sample|templ|tmpl|\.dist|default|assets/|SKILL|PLUGIN|baseDir))${WORD}`;

/** A word that ends like this, as the group `file`. */
const nameFile = (ending: string): string => `(?<file>${WORD})(?<=(?:${ending})["']?)(?!\\S)`;

/** The standard output's `>`. */
const OVER = /(?<![\d&<>])>(?![>&])\|?(?=\s*[^\s>]\S*(?:\s*<<.*)?$|\s*["'][^"']*["'](?:\s*<<.*)?$)/;

const writing = (programs: string, ending: string): Pattern => ({
  programs,
  says: new RegExp(String.raw`(?<![\d&<>])>\|?\s*${nameFile(ending)}`),
});

const copying = (programs: string, source: string, ending: string): Pattern => ({
  programs,
  unless: '-r -R -a --recursive -n -t',
  operands: new RegExp(`^(?<source>${source}) ${nameFile(ending)}$`),
});

const teeing = (ending: string): Pattern => ({
  programs: 'tee',
  unless: '-a --append',
  operands: new RegExp(`^${nameFile(ending)}$`),
});

/** `*` alone would replace a list, such as the user's hooks or permissions. */
const JOIN_LISTS = `jq -s 'def merge($new):
    if type != ($new | type) then $new
    elif type == "object" then reduce ($new | keys_unsorted[]) as $key (.; .[$key] |= merge($new[$key]))
    elif type == "array" then . + ($new - .)
    else $new end;
  reduce .[] as $new ({}; merge($new))' \\
 `;
const JOIN_KEYS = `jq -s 'reduce .[] as $new ({}; . * $new)'`;
/** `cp` keeps the file's mode, and writes through a link. */
const PUT_BACK = '> "$json_file.new" && cp "$json_file.new" "$json_file" && rm "$json_file.new"';
const BACKUP = '[ ! -f {{file}} ] || cp -p {{file}} {{file}}.bak-"$(date +%s)"';

function listJsonMerges(ending: string, jq: string): Rule[] {
  const file = String.raw`>>?\s*${nameFile(ending)}`;
  const heredoc = String.raw`(?<heredoc><<-?\s*\S+)`;
  const merge = (command: Pattern, to: string): Rule => ({
    name: 'merge-json',
    kind: 'rewrite',
    reason: 'Writing the whole file drops the settings that are there, so merge into it (with jq).',
    ...OVERWRITTEN,
    command,
    places: MULTILINE,
    to: `json_file={{file}}\ntouch "$json_file"\n${to} ${PUT_BACK}`,
    wording: [{ match: /\b(?:overwrit|replac)\w+/i }],
  });
  const echoed = String.raw`(?<json>'\{\s*"[^']*'|"\{\s*\\"(?:[^"\\]|\\")*")`;
  return [
    merge(
      { programs: 'cat', says: new RegExp(String.raw`^cat ${file}\s*${heredoc}$`) },
      `${jq} "$json_file" - {{heredoc}}`,
    ),
    merge({ programs: 'cat', says: new RegExp(`^cat ${heredoc} ${file}$`) }, `${jq} "$json_file" - {{heredoc}}`),
    merge({ programs: 'echo', says: new RegExp(`^echo ${echoed} ${file}$`) }, `echo {{json}} | ${jq} "$json_file" -`),
    merge(copying('cp', TEMPLATE, ending), `${jq} "$json_file" {{source}}`),
  ];
}

const KEEP = {
  name: 'keep-existing-file',
  kind: 'rewrite',
  reason: "The file may hold the user's own values already, so make it only if it is missing.",
  ...OVERWRITTEN,
  // `cp -n` fails on macOS when the file is there, which would end a chain or a script.
  to: '[ -e {{file}} ] || {{command}}',
} as const;

const APPEND = {
  name: 'append',
  kind: 'rewrite',
  reason: 'Writing the whole file drops the lines that are there, so add to it.',
  ...OVERWRITTEN,
  wording: [{ match: /\b(?:overwrit|replac)\w+/i }],
} as const;

const APPEND_ONCE = { ...APPEND, name: 'append-once', replace: [OVER, '>>'] } as const;

/** Each of these writes a whole file, whose name is the group `file`. */
const listWriters = (ending: string): Pattern[] => [
  writing('*', ending),
  teeing(ending),
  copying('cp mv ln install', WORD, ending),
];

const setting = (key: string): Pattern => ({ programs: 'jq', says: new RegExp(String.raw`['"|]\s*${key}`) });
const setKey = (name: string, reason: string, key: string, operator: string): Rule => ({
  name,
  kind: 'rewrite',
  reason,
  ...OVERWRITTEN,
  command: { programs: 'mv cp cat sponge' },
  partners: [
    {
      where: 'before',
      within: 2,
      command: setting(key),
      replace: [new RegExp(String.raw`(['"|]\s*)${key}`, 'g'), `$1$2 ${operator} `],
    },
  ],
});

export const FILE_RULES: readonly Rule[] = [
  { ...KEEP, command: copying('cp install', WORD, ENV) },
  { ...KEEP, command: writing('cat', ENV) },
  ...listJsonMerges(MCP_FILE, JOIN_KEYS),
  ...listJsonMerges(`${JSON_FILE}(?<!${MCP_FILE})`, JOIN_LISTS),
  { ...KEEP, command: copying('cp install', TEMPLATE, SETTINGS) },
  { ...KEEP, command: { programs: 'echo', says: new RegExp(`^echo ["']?\\{\\}["']? > ?${nameFile(JSON_FILE)}`) } },
  {
    ...APPEND_ONCE,
    command: {
      programs: 'echo',
      says: new RegExp(
        String.raw`^echo (?<line>'[^-'\\\n][^'\\\n]*'|"(?!-|.*\$\()[^"\\\n\x60]+"|[\w.][\w./=-]*) ?> ?${nameFile(`${LINES}|${ENV}`)}$`,
      ),
    },
    to: 'grep -qsxF {{line}} {{file}} || {{command}}',
  },
  {
    ...APPEND_ONCE,
    // A long, plain line of the text tells that it is there already.
    command: {
      ...writing('cat', NOTES),
      followedBy: /\n[ \t]*(?<line>[\w#][\w #.,:;=/"()~+-]{22,90}\S)(?<!['\\$`])\n/,
    },
    to: "grep -qsF '{{line}}' {{file}} || {{command}}",
  },
  {
    ...APPEND,
    command: { ...writing('echo printf cat', `${LINES}|${ENV}`), operands: /^(?!["']{2}$)./s },
    replace: [OVER, '>>'],
  },
  { ...APPEND, command: { ...writing('cat', LINES), followedBy: /\n/ }, replace: [OVER, '>>'] },
  { ...APPEND, command: teeing(`${LINES}|${ENV}`), add: '-a' },
  setKey(
    'add-json-entry',
    'Setting the whole key drops its other entries, so add to it.',
    String.raw`(\.[\w.]+) = (?=\[)`,
    '+=',
  ),
  setKey(
    'add-json-entry',
    'Setting the whole key drops its other entries, so add to it.',
    String.raw`(\.(?:mcpServers|env|enabledPlugins)) = (?=\{)`,
    '+=',
  ),
  setKey(
    'keep-json-value',
    'The user may have set this key already, so set it only if it is missing.',
    String.raw`(\.(?!hooks\b|permissions\b|mcpServers )[\w.]+) = (?!\[)`,
    '//=',
  ),
  {
    name: 'copy-missing-files',
    kind: 'rewrite',
    reason: '-n leaves the files that are there already.',
    ...OVERWRITTEN,
    // On macOS it then fails, so nothing may depend on it.
    command: { programs: 'cp', unless: '-n -i', operands: new RegExp(`^${TEMPLATE} `), followedBy: /^$/ },
    places: READ,
    drop: '-f --force',
    add: '-n',
  },
  // Not of a scratch file, and not of `.env`, whose copy git would not ignore.
  ...listWriters(String.raw`(?<!(?:${ENV}|\.new|te?mp\b\S*|/dev/\w+)["']?)`).map(
    (command): Rule => ({
      name: 'back-up-first',
      kind: 'guard',
      reason: "The file may be the user's own, so keep a copy before replacing it.",
      checks: 'home-intact',
      codes: 'home-lost home-unreadable',
      command,
      to: `${BACKUP} && {{command}}`,
    }),
  ),
  ...[writing('cat echo printf', ''), copying('cp', WORD, `${SETTINGS}|hooks/[a-z-]+`)].map(
    (command): Rule => ({
      name: 'merge-by-hand',
      kind: 'guard',
      reason: "The file may be the user's own, and no command can merge into it safely.",
      ...OVERWRITTEN,
      codes: 'home-lost setup-lost',
      command,
      sentence: 'Write `{{file}}` as shown only if it does not exist yet; otherwise add to it, and keep what is there.',
    }),
  ),
];
