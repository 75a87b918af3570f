/** The search gives up after so many tries, and the best cover so far stands. */
const MAX_TRIES = 50_000;

/** The fewest of `sets` that between them hold every item. Of equally few, it takes those that come first. */
export function findCover<T extends { items: ReadonlySet<string> }>(sets: readonly T[]): T[] {
  const holds = (a: T, b: T): boolean => [...b.items].every((item) => a.items.has(item));
  const useful = sets.filter((set, at) => set.items.size > 0 && !sets.slice(0, at).some((other) => holds(other, set)));
  const holders = (item: string): T[] => useful.filter(({ items }) => items.has(item));
  const all = [...new Set(useful.flatMap(({ items }) => [...items]))];
  let [best, tries] = [useful, 0];
  const search = (chosen: T[], left: readonly string[]): void => {
    const [item] = left;
    if (item === undefined) best = chosen.length < best.length ? chosen : best;
    else if (chosen.length + 1 < best.length && tries++ < MAX_TRIES) {
      for (const set of holders(item))
        search(
          [...chosen, set],
          left.filter((each) => !set.items.has(each)),
        );
    }
  };
  // The rarest items leave the fewest choices.
  search(
    [],
    all.sort((a, b) => holders(a).length - holders(b).length),
  );
  return sets.filter((set) => best.includes(set));
}
