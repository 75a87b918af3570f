import { sha256 } from '../system/sha256.ts';

/** Seeded draws that are the same on every machine and Node version. */
export class Random {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  hex(length: number): string {
    return sha256(`${this.seed}/${this.rolls++}`).slice(0, length);
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + (Number.parseInt(this.hex(12), 16) % (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.hex(16) }));
    return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
  }
}
