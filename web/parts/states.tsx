import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { messageOf } from '../../src/system/errors.ts';
import { Words } from './words.tsx';

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <p className="loading" role="status">
      <span className="blocks" aria-hidden="true" />
      {what}…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <p className="pixel">{title}</p>
      <p>{children}</p>
    </div>
  );
}

export function Problem({ title, error, retry }: { title: string; error: unknown; retry?: () => void }): ReactNode {
  if (!error) return null;
  return (
    <div className="problem" role="alert">
      <strong>✗ {title}</strong>
      <p>
        <Words text={messageOf(error)} />
      </p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** What was read last stays on screen while the server is away. */
export function Awaited<T>({
  query,
  what,
  children,
}: {
  query: UseQueryResult<T>;
  what: string;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error)
    return <Problem title={`Could not read ${what}`} error={query.error} retry={() => query.refetch()} />;
  return <Loading what={`Reading ${what}`} />;
}
