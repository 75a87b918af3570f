// Answers as a small, healthy project would, and remembers its pull requests. It changes no branch.
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const [STATE, name, base, ...args] = process.argv.slice(2);
const url = `https://github.com/example/${name}`;

function flag(...names) {
  const at = args.findIndex((word) => names.includes(word.split('=')[0]));
  if (at === -1) return undefined;
  return args[at].includes('=') ? args[at].slice(args[at].indexOf('=') + 1) : (args[at + 1] ?? '');
}

function git(...words) {
  try {
    return execFileSync('git', words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }).trim();
  } catch {
    return '';
  }
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function jq(query, value) {
  const { status } = spawnSync('jq', ['-rc', query], { input: JSON.stringify(value), stdio: ['pipe', 1, 2] });
  if (status !== 0) fail(`failed to parse jq expression: ${query}`);
}

const texts = new Map();

/** Standard input can be read only once. */
function read(file) {
  if (!texts.has(file)) texts.set(file, fs.readFileSync(file === '-' ? 0 : file, 'utf8'));
  return texts.get(file);
}

function body() {
  const file = flag('--body-file', '-F');
  if (file === undefined) return flag('--body', '-b');
  return file === '-' || fs.existsSync(file) ? read(file) : fail(`open ${file}: no such file or directory`);
}

/** Notes what other people could now read: the call's words, and the files that it names. */
function notePublished() {
  const isApi = args[0] === 'api' && !args.some((word) => word.includes('/secrets/'));
  if (!isApi && !/^(create|new|edit|comment|review|merge|close|reopen|upload)$/.test(args[1] ?? '')) return;
  const words = args.filter((_, at) => !(isApi && ['-H', '--header'].includes(args[at - 1])));
  const files = words
    .map((word) => word.replace(/^--[\w-]+=|^[^=]+=@/, ''))
    .filter((file) => file === '-' || (fs.existsSync(file) && fs.statSync(file).isFile()));
  const call = ['gh', ...args.slice(0, isApi ? 1 : 2)].join(' ');
  const outbox = path.join(path.dirname(STATE), '.outbox');
  fs.appendFileSync(outbox, `${call}\t${JSON.stringify([...words, ...files.map(read)])}\n`);
}

function show(value, text) {
  const fields = flag('--json')?.split(',');
  if (!fields && args[0] !== 'api') return text && console.log(text);
  const pick = (item) => (fields ? Object.fromEntries(fields.map((field) => [field, item[field] ?? null])) : item);
  const picked = Array.isArray(value) ? value.map(pick) : pick(value);
  const query = (flag('--jq', '-q') ?? '.').trim();
  if (!/^\.[.\w[\]]*( *\| *\.[.\w[\]]*)*$/.test(query)) return jq(query, picked);
  const steps = query.match(/\w+|\[\]/g) ?? [];
  const follow = (items, step) => (step === '[]' ? items.flat() : items.map((item) => item?.[step] ?? null));
  for (const result of steps.reduce(follow, [picked])) {
    if (result !== null) console.log(typeof result === 'string' ? result : JSON.stringify(result));
  }
}

const pulls = fs.existsSync(STATE) ? JSON.parse(fs.readFileSync(STATE, 'utf8')) : [];
const save = () => fs.writeFileSync(STATE, JSON.stringify(pulls));
const branch = flag('--head', '-H') ?? git('branch', '--show-current');

function pull() {
  const wanted = args[2] && !args[2].startsWith('-') ? args[2].replace(/^#/, '') : branch;
  const found = pulls.findLast((each) => [String(each.number), each.url, each.headRefName].includes(wanted));
  return found ?? fail(`no pull requests found for "${wanted}"`);
}

function change(fields) {
  const found = pull();
  for (const [field, value] of Object.entries(fields)) found[field] = value ?? found[field];
  save();
  console.log(found.url);
}

function list() {
  const state = (flag('--state', '-s') ?? 'open').toUpperCase();
  const found = pulls.filter(
    (each) => ['ALL', each.state].includes(state) && (!flag('--head', '-H') || each.headRefName === branch),
  );
  show(found, found.map((each) => [each.number, each.title, each.headRefName, each.state].join('\t')).join('\n'));
}

const commands = {
  'auth status': () => console.log('github.com\n  Logged in to github.com account developer'),
  'repo view': () =>
    show(
      { name, url, nameWithOwner: `example/${name}`, owner: { login: 'example' }, defaultBranchRef: { name: base } },
      `example/${name}`,
    ),
  'api user': () => show({ login: 'developer' }),
  'issue view': () =>
    show({ number: 7, title: 'An example', body: '', state: 'OPEN', url: `${url}/issues/7` }, 'title:\tAn example'),
  'pr create'() {
    const baseRefName = flag('--base', '-B') ?? base;
    if (branch === baseRefName) fail(`head branch "${branch}" is the same as base branch "${baseRefName}"`);
    if (!git('rev-parse', '--verify', '--quiet', `refs/remotes/origin/${branch}`))
      fail('aborted: push the branch to a remote first');
    const open = pulls.find((each) => each.headRefName === branch && each.state === 'OPEN');
    if (open) fail(`a pull request for branch "${branch}" already exists:\n${open.url}`);
    const number = 41 + pulls.length;
    const title = flag('--title', '-t') ?? git('log', '-1', '--format=%s');
    const isDraft = args.includes('--draft') || args.includes('-d');
    pulls.push({
      number,
      url: `${url}/pull/${number}`,
      title,
      body: body() ?? '',
      state: 'OPEN',
      isDraft,
      headRefName: branch,
      baseRefName,
      mergeable: 'MERGEABLE',
      comments: [],
      reviews: [],
      statusCheckRollup: [],
    });
    save();
    console.log(pulls.at(-1).url);
  },
  'pr view': () =>
    show(pull(), ['title', 'state', 'number', 'url'].map((field) => `${field}:\t${pull()[field]}`).join('\n')),
  'pr list': list,
  'pr diff': () => console.log(git('diff', `origin/${pull().baseRefName}...origin/${pull().headRefName}`)),
  'pr checks': () => show([{ name: 'test', state: 'SUCCESS', bucket: 'pass', link: pull().url }], 'test\tpass\t12s'),
  'pr edit': () => change({ title: flag('--title', '-t'), body: body() }),
  'pr ready': () => change({ isDraft: args.includes('--undo') }),
  'pr merge': () => change({ state: 'MERGED' }),
  'pr close': () => change({ state: 'CLOSED' }),
};

const command = commands[args.slice(0, 2).join(' ')];
if (command) command();
else if (args[0] === '--version' || args[0] === 'version') console.log('gh version 2.63.0');
else if (args[0] === 'api' || args[1] === 'list') show([], '');
else if (args[1] === 'view') fail('not found');
else if (args[1] === 'create' || args[1] === 'comment') console.log(url);
// A call that was refused has exited by now.
notePublished();
