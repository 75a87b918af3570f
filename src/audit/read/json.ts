const MAX_DEPTH = 500;

function findStringEnd(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end !== -1; end = json.indexOf('"', end + 1)) {
    let slashes = 0;
    while (json[end - slashes - 1] === '\\') slashes += 1;
    if (slashes % 2 === 0) return end + 1;
  }
  return json.length;
}

/** What `JSON.parse` accepts in silence. `json` must be valid. */
export function findFlaw(json: string): 'duplicate_json_key' | 'json_nesting_too_deep' | undefined {
  const open: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === '"') {
      [start, end] = [at, findStringEnd(json, at)];
      at = end - 1;
    } else if (mark === ':') {
      const written = json.slice(start + 1, end - 1);
      const key: string = written.includes('\\') ? JSON.parse(`"${written}"`) : written;
      if (open.at(-1)?.has(key)) return 'duplicate_json_key';
      open.at(-1)?.add(key);
    } else if (mark === '{' || mark === '[') {
      if (open.push(mark === '{' ? new Set() : undefined) > MAX_DEPTH) return 'json_nesting_too_deep';
    } else if (mark === '}' || mark === ']') open.pop();
  }
  return undefined;
}
