import { matchesGlob } from './patterns.ts';

/** A call's arguments, sorted into flags and other words. */
export interface Arguments {
  words: string[];
  /** Where each word stands among the arguments. */
  places: number[];
  flags: { name: string; value?: string | undefined }[];
}

export function sortArguments(
  args: readonly string[],
  valueFlags: readonly string[],
  joinedFlags: readonly string[] = [],
): Arguments {
  const sorted: Arguments = { words: [], places: [], flags: [] };
  const takesValue = new Set(valueFlags.flatMap((flag) => flag.split('|')));
  let onlyWords = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const equals = arg.indexOf('=');
    if (arg === '--' && !onlyWords) onlyWords = true;
    else if (onlyWords || !/^-./s.test(arg)) {
      sorted.words.push(arg);
      sorted.places.push(at);
    } else if (takesValue.has(arg)) sorted.flags.push({ name: arg, value: args[++at] });
    else if (joinedFlags.includes(arg.slice(0, 2))) sorted.flags.push({ name: arg.slice(0, 2), value: arg.slice(2) });
    else if (equals > 0 && (takesValue.has(arg.slice(0, equals)) || !takesValue.has(arg.slice(0, 2)))) {
      sorted.flags.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) });
    } else {
      sorted.flags.push({ name: arg });
      // `-af` is also `-a` and `-f`, and `-XPUT` is `-X PUT`. `-auto-approve` is only itself.
      const isCluster = arg.length > 2 && (takesValue.has(arg.slice(0, 2)) || !/^-[a-z]*-[a-z]/.test(arg));
      for (let letter = 1; isCluster && /[a-z\d]/i.test(arg[letter] ?? ''); letter++) {
        const name = `-${arg[letter]}`;
        const value = takesValue.has(name) ? arg.slice(letter + 1) || args[++at] : undefined;
        sorted.flags.push({ name, value });
        if (takesValue.has(name)) break;
      }
    }
  }
  return sorted;
}

/** `wanted` is `-a|--all`, or `-X|--request=PUT|DELETE`. A flag that is turned off, as `--all=false` is, is not there. */
export function hasFlag({ flags }: Arguments, wanted: string): boolean {
  const [names = '', ...rest] = wanted.split('=');
  const values = rest.length > 0 ? rest.join('=').split('|') : undefined;
  return flags.some(
    ({ name, value }) =>
      names.split('|').includes(name) &&
      (values ? values.some((glob) => matchesGlob(glob, value ?? '')) : !/^(?:false|none)$/i.test(value ?? '')),
  );
}

export function listValues({ flags }: Arguments, names: readonly string[]): string[] {
  const all = names.flatMap((name) => name.split('|'));
  return flags.flatMap(({ name, value }) => (all.includes(name) && value !== undefined ? value : []));
}
