import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { History } from '../../../src/reports/views/history.ts';
import { api, SERVER, withQuery } from '../../lib/api.ts';
import { pathOf, short, when } from '../../lib/format.ts';
import { ListedBadge } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';
import { Pager } from '../../parts/table.tsx';

export function HistoryPanel({ search, onSearch }: { search: string; onSearch(text: string): void }): ReactNode {
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: [SERVER, 'history', search, page],
    queryFn: () => api<History>(withQuery('records', { search, page })),
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title="History">
      <label className="field">
        Search by name, card, agent, outcome, snapshot or id
        <input
          type="search"
          maxLength={200}
          defaultValue={search}
          onChange={({ target }) => {
            setPage(1);
            onSearch(target.value);
          }}
        />
      </label>
      <Awaited query={query} what="the history">
        {({ records, pages, page: shown }) => (
          <>
            {records.length === 0 && (
              <Empty title={search ? 'No match' : 'Nothing yet'}>
                {search ? 'Try fewer words.' : 'Every match and repair is kept here.'}
              </Empty>
            )}
            <ul className="history">
              {records.map((record) => (
                <li key={record.id}>
                  <ListedBadge record={record} />
                  <span>
                    <Link href={pathOf(record)}>{record.title || short(record.id)}</Link>
                    <span className="dim">
                      {[record.kind, short(record.id), when(record.createdAt), record.imported && 'imported']
                        .concat(record.foundBy ?? [])
                        .filter(Boolean)
                        .join(' · ')}
                    </span>
                  </span>
                  <ExportButton id={record.id} />
                </li>
              ))}
            </ul>
            <Pager label="History" page={shown} pages={pages} onPage={setPage} />
          </>
        )}
      </Awaited>
    </Panel>
  );
}
