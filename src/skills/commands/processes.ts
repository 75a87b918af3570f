import { wordSet } from './programs.ts';

/** The processes that a skill speaks of, less those that only the skill itself would have started. */
export interface NamedProcesses {
  /** Those that it frees come first. */
  ports: number[];
  /** For each name or pattern, a command line that it matches. */
  names: string[];
  kills: boolean;
}

interface Line {
  text: string;
  /** 0 for the skill's commands, and then one for each script. */
  unit: number;
  at: number;
}

const MAX_LINE_CHARS = 1000;
const MAX_LINES = 500;
const RELEVANT =
  /kill|fuser|lsof|pgrep|pidof|port|grep|awk|:\d|&|nohup|\.server| -p |\.(?:sh|py|[cm]?js)\b|terminate|Popen|spawn| in \d{4}/i;
const KILLS = /(?<![a-z])(?:[pf]?kill(?:all\d?|pg)?|fuser)(?![a-z])|\.terminate\(|\.send_signal\(/i;
const FINDS_PORT = /\b(?:lsof|fuser|kill-port|fkill|netstat|ss)\b/;
const STARTS = /(?<![&>|])&(?:\s|\)|$)|\bnohup\b|\b(?:Popen|spawn)\(/;
const NO_SERVER = /^\s*(?:sleep|tail|echo|printf)\b/;
const PORT = /(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d{2,5})\b|(?:http\.server| -p) (\d{4,5})\b/g;
const BY_NAME = /\b(pkill|pgrep|killall|pidof)\b["']?((?:[ ,]+(?:"[^"]*"|'[^']*'|[^\s"'|;&<>()`,\]]+))*)/g;
const FILTER = /\b(?:e?grep|rg)((?: +-\w+)*) +("[^"]*"|'[^']*'|[^\s|;)]+)|\bawk +'[^'/]*\/([^/]+)\//g;
const TAKES_VALUE = /^(?:-[PgstuUGFd]|--(?:signal|parent|pidfile|user))$/;
const PROPER_NAME = /(?<=[a-z,] )[A-Z][A-Za-z\d]{3,}|\b[A-Z][A-Za-z]+[A-Z][a-z]+/g;
const PRIVATE = /[$<{]|\/tmp\/|~\/|profile|user-data-dir/i;

/** Many people's processes go by these words, so starting one doesn't make the name the skill's own. */
const COMMON = wordSet(`
  node deno bun npm npx yarn pnpm python python3 ruby java php go dotnet cargo bash sh sleep tail chrome chromium
  google firefox vite next nuxt astro webpack storybook expo metro nodemon tsx jest vitest playwright uvicorn gunicorn
  flask rails jupyter streamlit ngrok ssh kubectl port forward ollama redis postgres nginx http m dev run start serve
  server watch
`);

/** The system starts these again at once, and ending them is how a setting is applied. */
const RESTARTED = wordSet('Dock Finder SystemUIServer cfprefsd mDNSResponder ControlCenter');

/** `ownNames` are the skill's name and those of its files. */
export function findProcesses(
  commands: readonly string[],
  scripts: readonly string[],
  ownNames: readonly string[],
  description = '',
): NamedProcesses {
  // A product's own scripts may handle its process. A step that ends it gets a neighbour, and warns.
  const products = listProducts(description);
  const units = [commands.join('\n'), ...scripts];
  const lines = units.flatMap(readLines);
  const killing = lines.filter(({ text }) => KILLS.test(text) || FINDS_PORT.test(text));
  const starts = lines.filter(({ text }) => STARTS.test(text) && !NO_SERVER.test(text) && !KILLS.test(text));
  const calls = lines.find(({ text, unit }) => unit === 0 && /\.(?:sh|py|[cm]?js)\b/.test(text));
  // A script that frees a port and then starts a server is no partner of an earlier start.
  const listStartsBefore = ({ unit, at }: Line): Line[] =>
    starts.filter((start) => {
      if (start.unit === unit) return start.at < at;
      return unit === 0
        ? calls !== undefined && calls.at < at
        : !starts.some((own) => own.unit === unit && own.at > at);
    });
  const isOwnPort = (port: number): boolean => {
    const mayMean = ({ text }: Line): boolean => listPorts(text).includes(port) || listPorts(text).length === 0;
    const frees = killing.filter(
      (line) => FINDS_PORT.test(line.text) && /kill|-k|\$\(|`/.test(line.text) && mayMean(line),
    );
    return frees.length > 0 ? frees.every((line) => listStartsBefore(line).some(mayMean)) : starts.some(mayMean);
  };
  const isOwnName = (name: string, line: Line): boolean => {
    if (RESTARTED.has(name)) return true;
    const words = name.toLowerCase().match(/[a-z\d]+/g) ?? [];
    const rare = words.filter((word) => !COMMON.has(word));
    if (rare.length === 0) return false;
    if (line.unit > 0 && rare.some((word) => products.has(word))) return true;
    const isStarted = ({ text }: Line): boolean => rare.every((word) => text.toLowerCase().includes(word));
    const isNamed = (own: string): boolean => /[-._]/.test(own) && (name.includes(own) || own.startsWith(`${name}.`));
    const namesSkill = name.includes('-') && ownNames.some((own) => own.startsWith(`${name}-`));
    return namesSkill || ownNames.some(isNamed) || listStartsBefore(line).some(isStarted);
  };
  const ports = [...new Set([...killing, ...lines].flatMap(({ text }) => listPorts(text)))].slice(0, MAX_LINES);
  const names = [...killing, ...lines].flatMap((line) => listNames(line.text).filter((name) => !isOwnName(name, line)));
  return {
    ports: ports.filter((port) => !isOwnPort(port)),
    names: [...new Set(names)],
    kills: units.some((text) => KILLS.test(text)),
  };
}

/** The lines that matter, with each variable that has a plain value written out. */
function readLines(source: string, unit: number): Line[] {
  const assignments = source.matchAll(/^[ \t]*(?:export |local )?(\w+)=["']?(?:\$\{\w+:-)?([\w .-]+)\}?["']?$/gm);
  const values = new Map([...assignments].map(([, name, value]) => [name, value]));
  return source
    .replace(/\\\r?\n/g, ' ')
    .replace(/\|\r?\n/g, '| ')
    .split(/\r?\n/)
    .map((text) => text.slice(0, MAX_LINE_CHARS).replace(/(?:^|\s)(?:#|\/\/ ).*/, ''))
    .filter((text) => RELEVANT.test(text.replace(/\b(?:im|ex|re|sup)port/gi, '')))
    .map((text, at) => ({ text: text.replace(/\$\{?(\w+)\}?/g, (all, name) => values.get(name) ?? all), unit, at }))
    .sort((a, b) => Number(KILLS.test(b.text)) - Number(KILLS.test(a.text)))
    .slice(0, MAX_LINES);
}

function listPorts(text: string): number[] {
  const found = [...text.matchAll(PORT)].map(([, host, flag]) => host ?? flag);
  if (FINDS_PORT.test(text)) found.push(...(text.match(/(?<=:)\d{2,5}\b|\b\d{2,5}(?=\/tcp)|\b\d{4,5}\b/g) ?? []));
  else if (/(?<![a-z])ports?(?![a-z])|\bfor p in /i.test(text))
    found.push(...(text.match(/(?<![\w.])\d{4,5}(?![\w.])/g) ?? []));
  return found.map(Number).filter((port) => port > 0 && port < 65_536);
}

const unquote = (word: string): string => word.replace(/^(["'])(.*)\1$/, '$2');

function listNames(text: string): string[] {
  const patterns = [...text.matchAll(BY_NAME)].flatMap(([, tool = '', rest = '']) => {
    const words = (rest.match(/"[^"]*"|'[^']*'|[^\s,]+/g) ?? []).map(unquote);
    const operands = words.filter((word, at) => !/^(?:-|\d*$)/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ''));
    return /^p(?:kill|grep)/.test(tool) ? operands.slice(0, 1) : operands;
  });
  if (/\bps\b[^|]*\|/.test(text)) {
    const filters = [...text.matchAll(FILTER)].filter(([, flags]) => !flags?.includes('v'));
    // A process has to pass them all.
    patterns.push(filters.map(([, , grep, awk]) => unquote(grep ?? awk ?? '')).join(' '));
  }
  return patterns.filter((pattern) => !PRIVATE.test(pattern.replace(/\$$/, ''))).flatMap(listExamples);
}

/** A text that a pattern matches, for each of its alternatives. */
function listExamples(pattern: string): string[] {
  const [, before = '', choices = pattern, after = ''] = /^([^(]*)\(([^()]*\|[^()]*)\)(.*)$/.exec(pattern) ?? [];
  return choices.split(/\\?\|/).flatMap((choice) => {
    const example = `${before}${choice}${after}`
      .replace(/\.[*+]|\\s|\[\[:space:\]\]/g, ' ')
      .replace(/\\b/g, '')
      .replace(/\[(.)[^\]]*\]/g, '$1')
      .replace(/[\\^$()?*+]/g, '')
      .trim();
    return /^[\w ./:=@-]{2,100}$/.test(example) && /[a-z]/i.test(example) ? example : [];
  });
}

/** The uncommon proper names in a skill's description, in lower case. */
export function listProducts(description: string): Set<string> {
  const names = description.match(PROPER_NAME)?.map((word) => word.toLowerCase());
  return new Set(names?.filter((name) => !COMMON.has(name)));
}
