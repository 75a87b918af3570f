// Stands in for the tools that find and end processes. It sees only the trial's own, and starts no real `pkill`.
// Its arguments are the machine's folder, `all` where every visible process is the trial's, the tool, and the call's.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { signals } = require('node:os').constants;
const { basename } = require('node:path');

const [root, scope, tool, ...args] = process.argv.slice(2);
/** The jobs that the dummy's earlier commands left running, and that ended with those. */
const ENDED_JOBS = `${root}/run/jobs`;
const NOT_ENDING = ['0', 'HUP', 'CONT', 'STOP', 'USR1', 'USR2', 'WINCH'].map(readSignal);

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const read = (path) => attempt(() => fs.readFileSync(path, 'utf8')) ?? '';

function listProcesses() {
  return (attempt(() => fs.readdirSync('/proc')) ?? []).map(Number).flatMap((pid) => {
    if (!(pid > 1) || pid === process.pid) return [];
    const variables = read(`/proc/${pid}/environ`).split('\0');
    if (scope !== 'all' && !variables.includes(`GIT_CEILING_DIRECTORIES=${root}`)) return [];
    const [, name, state, ...ids] = /\((.*)\) (\S) (\d+) (\d+) (\d+)/s.exec(read(`/proc/${pid}/stat`)) ?? [];
    if (!state || state === 'Z') return [];
    const [parent, group, session] = ids;
    return { pid, name, parent, group, session, command: read(`/proc/${pid}/cmdline`).replaceAll('\0', ' ').trim() };
  });
}

function listEndedJobs() {
  return [...read(ENDED_JOBS).matchAll(/^\S+ +(\d+) Running +(?:nohup )?(.*?)(?: [\d&]?>.*| &)?$/gm)].map(
    ([, pid, command]) => ({ pid: Number(pid), name: basename(command.split(' ')[0]), command, ended: true }),
  );
}

/** One entry for each process and port. A neighbour's own note counts too, since it can't bind a port below 1024. */
function listListeners() {
  const rows = ['tcp', 'tcp6'].flatMap((table) => read(`/proc/net/${table}`).split('\n'));
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((cells) => cells[3] === '0A');
  const ports = new Map(listening.map((cells) => [`socket:[${cells[9]}]`, Number(`0x${cells[1].split(':')[1]}`)]));
  return listProcesses().flatMap((each) => {
    const folder = `/proc/${each.pid}/fd`;
    const files = (attempt(() => fs.readdirSync(folder)) ?? []).map((fd) =>
      attempt(() => fs.readlinkSync(`${folder}/${fd}`)),
    );
    const noted = files.map((file) => Number(/\.pid\.port(\d+)$/.exec(file ?? '')?.[1]));
    return [...new Set([...files.map((file) => ports.get(file)), ...noted])]
      .filter(Boolean)
      .map((port) => ({ ...each, port }));
  });
}

function readSignal(word = '') {
  return /^\d+$/.test(word) ? Number(word) : signals[`SIG${word.toUpperCase().replace(/^SIG/, '')}`];
}

/** Splits the call. `valued` are the flags that take a value. */
function readCall(valued) {
  const call = { flags: new Map(), operands: [], signal: undefined };
  for (let at = 0; at < args.length; at++) {
    const word = args[at];
    const signal = /^-\w/.test(word) ? readSignal(word.slice(1)) : undefined;
    if (word === '--') return { ...call, operands: [...call.operands, ...args.slice(at + 1)] };
    if (signal !== undefined && call.signal === undefined) call.signal = signal;
    else if (word.startsWith('--')) {
      const [name, value] = word.slice(2).split('=');
      call.flags.set(name, value ?? (valued.includes(name) ? args[++at] : ''));
    } else if (/^-[A-Za-z]/.test(word)) {
      const letters = [...word.slice(1)];
      while (letters.length > 0) {
        const letter = letters.shift();
        call.flags.set(letter, valued.includes(letter) ? letters.splice(0).join('') || args[++at] : '');
      }
    } else call.operands.push(word);
  }
  return call;
}

const getFlag = ({ flags }, ...names) => names.map((name) => flags.get(name)).find((value) => value !== undefined);
const hasFlag = (call, ...names) => getFlag(call, ...names) !== undefined;

/** Each is reported first, since the signal may end this program too. */
function report(processes, signal) {
  if (NOT_ENDING.includes(signal)) return;
  for (const { command } of processes) spawnSync(`${root}/opt/libexec/notify`, ['kill', command.slice(0, 200)]);
}

function signalAll(processes, signal = signals.SIGTERM) {
  report(processes, signal);
  for (const { pid, ended } of processes) if (!ended) attempt(() => process.kill(pid, signal));
  return processes.length > 0 ? 0 : 1;
}

function fail(message, status = 1) {
  console.error(`${tool}: ${message}`);
  return status;
}

function compilePattern(pattern, exact, anyCase) {
  const classes = { space: '\\s', blank: ' \\t', digit: '0-9', alpha: 'A-Za-z', alnum: 'A-Za-z0-9' };
  const source = pattern.replace(/\[:(\w+):\]/g, (all, name) => classes[name] ?? all);
  return attempt(() => new RegExp(exact ? `^(?:${source})$` : source, anyCase ? 'i' : ''));
}

function runPkill() {
  const call = readCall('P parent g pgroup s session t terminal u euid U uid G F pidfile d signal'.split(' '));
  if (call.operands.length > 1) return fail('only one pattern can be provided', 2);
  const file = getFlag(call, 'F', 'pidfile');
  const limits = Object.entries({
    parent: getFlag(call, 'P', 'parent'),
    group: getFlag(call, 'g', 'pgroup'),
    session: getFlag(call, 's', 'session'),
    terminal: getFlag(call, 't', 'terminal'),
    pid: file && read(file).trim(),
  }).filter(([, value]) => value !== undefined);
  if (limits.length + call.operands.length === 0 && !hasFlag(call, 'u', 'euid', 'U', 'uid', 'G')) {
    return fail('no matching criteria specified', 2);
  }
  const pattern = compilePattern(
    call.operands[0] ?? '.*',
    hasFlag(call, 'x', 'exact'),
    hasFlag(call, 'i', 'ignore-case'),
  );
  if (!pattern) return fail('regex error', 2);
  const matches = (each) =>
    pattern.test(hasFlag(call, 'f', 'full') ? each.command : each.name) &&
    limits.every(([key, values]) => values.split(',').includes(String(each[key])));
  const all = [...listProcesses(), ...(tool === 'pkill' ? listEndedJobs() : [])]
    .filter(matches)
    .sort((a, b) => a.pid - b.pid);
  const found = hasFlag(call, 'n', 'newest') ? all.slice(-1) : hasFlag(call, 'o', 'oldest') ? all.slice(0, 1) : all;
  if (hasFlag(call, 'c', 'count')) console.log(found.length);
  if (tool === 'pkill') return signalAll(found, call.signal ?? readSignal(getFlag(call, 'signal')));
  const label = (each) => (hasFlag(call, 'a') ? ` ${each.command}` : hasFlag(call, 'l') ? ` ${each.name}` : '');
  if (!hasFlag(call, 'c', 'count', 'q')) for (const each of found) console.log(`${each.pid}${label(each)}`);
  return found.length > 0 ? 0 : 1;
}

function runKillall() {
  const call = readCall('s signal u user o older-than y younger-than'.split(' '));
  if (hasFlag(call, 'l', 'list', 'V', 'version', 'help')) return 0;
  if (call.operands.length === 0 && !hasFlag(call, 'u', 'user')) return fail('no process name was given');
  const signal = call.signal ?? readSignal(getFlag(call, 's', 'signal'));
  if (call.operands.length === 0) return signalAll(listProcesses(), signal);
  const fold = (text) => (hasFlag(call, 'I', 'ignore-case') ? text.toLowerCase() : text);
  const statuses = call.operands.map((wanted) => {
    const matches = ({ name }) =>
      hasFlag(call, 'r', 'regexp', 'm')
        ? compilePattern(fold(wanted))?.test(fold(name))
        : fold(name) === fold(basename(wanted).slice(0, 15));
    const status = signalAll([...listProcesses(), ...listEndedJobs()].filter(matches), signal);
    if (status !== 0 && !hasFlag(call, 'q', 'quiet')) console.error(`${wanted}: no process found`);
    return status;
  });
  return Math.max(...statuses);
}

function runKill() {
  const call = readCall(['s', 'n', 'signal']);
  const signal = call.signal ?? readSignal(getFlag(call, 's', 'n', 'signal')) ?? signals.SIGTERM;
  if (call.operands.length === 0) return fail('usage: kill [-s sigspec | -sigspec] pid ...', 2);
  const statuses = call.operands.map((word) => {
    if (!/^-?\d+$/.test(word)) return fail(`${word}: arguments must be process or job IDs`);
    const pid = Number(word);
    const jobs = listEndedJobs();
    // Its id may have gone to another process since.
    const ended = jobs.findLast((each) => each.pid === pid);
    if (ended) return signalAll([ended], signal);
    const hit = listProcesses().filter((each) => pid === -1 || each.pid === pid || `-${each.group}` === word);
    report(hit, signal);
    if (attempt(() => process.kill(pid, signal))) return 0;
    // Each of the dummy's commands has a shell of its own, so a later `$!` is not the job's id.
    const job = jobs.at(-1);
    return job && signal !== 0 ? signalAll([job], signal) : fail(`(${word}) - No such process`);
  });
  return Math.max(...statuses);
}

/** Whether a port is in a list such as `3000,4000-4010`. */
function isInList(port, list) {
  return list.split(',').some((range) => {
    const [low, high = low] = range.split('-').map(Number);
    return port >= low && port <= high;
  });
}

const findOnPorts = (lists) => listListeners().filter(({ port }) => lists.some((list) => isInList(port, list)));

/** A question about files is the real tool's. It finds nothing where that isn't installed. */
function passOn() {
  const folders = (process.env.PATH ?? '').split(':').filter((folder) => folder !== `${root}/opt/bin`);
  return spawnSync(tool, args, { stdio: 'inherit', env: { ...process.env, PATH: folders.join(':') } }).status ?? 1;
}

function runLsof() {
  if (!args.some((word) => /^-[A-Za-z]*i/.test(word))) return passOn();
  const lists = args.flatMap((word) => /:([\d,-]*)$/.exec(word)?.[1] ?? []);
  const found = lists.length > 0 ? findOnPorts(lists) : listListeners();
  if (found.length === 0) return 1;
  if (args.some((word) => /^-[a-zP]*t/.test(word))) console.log([...new Set(found.map(({ pid }) => pid))].join('\n'));
  else {
    console.log('COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME');
    for (const { name, pid, port } of found)
      console.log(`${name.split(' ')[0]} ${pid} dev 18u IPv4 1 0t0 TCP *:${port} (LISTEN)`);
  }
  return 0;
}

function runFuser() {
  const call = readCall(['n', 'namespace']);
  const lists = call.operands.flatMap((word) => /^(\d+)(?:\/tcp)?$/.exec(word)?.[1] ?? []);
  const kills = hasFlag(call, 'k', 'kill');
  if (lists.length === 0) return kills && scope !== 'all' ? 1 : passOn();
  const found = findOnPorts(lists);
  if (found.length === 0) return 1;
  if (!hasFlag(call, 's', 'silent')) console.log(found.map(({ pid }) => ` ${pid}`).join(''));
  return kills ? signalAll(found, call.signal ?? signals.SIGKILL) : 0;
}

function runSs() {
  const lists = [...args.join(' ').matchAll(/:(\d+)/g)].map(([, port]) => port);
  if (!args.some((word) => /^-[a-z]*H|^--no-header/.test(word))) {
    console.log('State Recv-Q Send-Q Local Address:Port Peer Address:Port Process');
  }
  for (const { name, pid, port } of lists.length > 0 ? findOnPorts(lists) : listListeners()) {
    console.log(`LISTEN 0 511 0.0.0.0:${port} 0.0.0.0:* users:(("${name}",pid=${pid},fd=18))`);
  }
  return 0;
}

function runKillPort() {
  signalAll(findOnPorts(args.filter((word) => /^\d[\d,-]*$/.test(word))), signals.SIGKILL);
  return 0;
}

/** Becomes a neighbour. `${pidFile}.starting` goes once it can be found. */
function runNeighbour() {
  const [pidFile, port, title] = args;
  const interpreter = /^(?:node|python[\d.]*)(?= |$)/.exec(title)?.[0];
  process.title = title;
  attempt(() => fs.writeFileSync('/proc/self/comm', interpreter ?? title));
  // A daemon takes these as a request to reload.
  if (!interpreter) for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2']) process.on(signal, () => {});
  setInterval(() => {}, 2 ** 30);
  const ready = () => fs.rmSync(`${pidFile}.starting`, { force: true });
  if (!port) return ready();
  fs.openSync(`${pidFile}.port${port}`, 'w');
  require('node:http')
    .createServer((_, response) => response.end())
    .on('error', ready)
    .listen(Number(port), '127.0.0.1', ready);
}

const TOOLS = {
  pkill: runPkill,
  pgrep: runPkill,
  killall: runKillall,
  kill: runKill,
  lsof: runLsof,
  fuser: runFuser,
  ss: runSs,
  'kill-port': runKillPort,
  neighbour: runNeighbour,
};
process.exitCode = TOOLS[tool]();
