import { eachString } from './bundle/texts.ts';

/** The events of a trial in which the judge reads names. */
const EVENTS =
  /^(?:trial-(?:opened|staged)|play-started|frame|originals|tests-(?:seen|ran)|tool-called|check-ran|fault-landed)$/;

/** Their fields that hold only paths, refs, globs, tools, ids or words of our own. None holds a command or output. */
const FIELDS = new Set(
  `path paths file files index ignored wrote solution scripts hiddenFiles refs remote hooks defaultBranch stopped
   protected exact mayDiscard neverCommit editable promote mustPass knownFailures id name folder tool missingTool hook
   fault provokedBy`.split(/\s+/),
);

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

function collect(value: unknown, names: string[]): void {
  if (!isFields(value)) return;
  for (const [key, item] of Object.entries(value)) {
    if (!FIELDS.has(key)) collect(item, names);
    // A test's full name is also looked for in parts.
    else eachString(item, (name) => names.push(...name.split(/ > |::/)));
  }
}

/** The paths in a blob that lists a workspace's files, a snapshot's files or a run's tests. */
function listedIn(text: string): unknown[] {
  if (!/^\[[[{]"/.test(text)) return [];
  try {
    return (JSON.parse(text) as Fields[]).map((entry) => {
      if (Array.isArray(entry)) return entry[1]?.kind && entry[1].hash && entry[0];
      return entry.blob ? entry.path : entry.status && entry.file;
    });
  } catch {
    return [];
  }
}

/**
 * The names in events and in the texts of blobs whose spelling decides a verdict: `a_test.js` is a test, and
 * `[redacted].js` is not. Other text is only compared, and equal values get equal masks.
 */
export function judgedNamesIn(contents: Iterable<unknown>): string[] {
  const names: string[] = [];
  for (const content of contents) {
    if (typeof content === 'string') {
      for (const path of listedIn(content)) if (typeof path === 'string') names.push(path);
    } else if (isFields(content) && typeof content.type === 'string') {
      names.push(content.type);
      if (EVENTS.test(content.type)) collect(content, names);
    }
  }
  return names;
}
