import type { RecordInfo } from '../../evidence/record.ts';

const PAGE = 25;

export interface History {
  page: number;
  pages: number;
  total: number;
  records: RecordInfo[];
}

/** Matches, repairs and the like. A search also finds the trials inside them, and every word of it must be found. */
export function searchHistory(all: readonly RecordInfo[], search = '', wanted = 1): History {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = all.filter(({ id, kind, parent, state, outcome, title, createdAt }) => {
    if (words.length === 0) return parent === null || kind === 'repair';
    const text = [id, kind, state, outcome, title, createdAt.slice(0, 10)].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const pages = Math.max(Math.ceil(found.length / PAGE), 1);
  const page = Math.min(wanted, pages);
  return { page, pages, total: found.length, records: found.slice((page - 1) * PAGE, page * PAGE) };
}
