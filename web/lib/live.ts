import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { listChanged, type Notice } from '../../src/reports/views/live.ts';
import { SERVER } from './api.ts';

const GAP_MS = 150;
const REOPEN_MS = 3000;

/** Reads again whatever a stored event has changed. Says whether the server is there. */
export function useLive(path: string | undefined): boolean {
  const client = useQueryClient();
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    if (path === undefined) return setConnected(true);
    let changed = new Set<string | null>();
    let busy = false;
    // One round at a time, so that a large match can't flood the server.
    const refresh = async (): Promise<void> => {
      if (busy) return;
      busy = true;
      while (changed.size > 0) {
        const due = changed;
        changed = new Set();
        const isDue = (part: unknown): boolean =>
          typeof part === 'string' &&
          (due.has(part) || (part.length < 16 && [...due].some((id) => id?.startsWith(part))));
        await client.invalidateQueries({
          queryKey: [SERVER],
          predicate: ({ queryKey }) => queryKey.slice(1, 3).some(isDue),
        });
        await new Promise((resolve) => setTimeout(resolve, GAP_MS));
      }
      busy = false;
    };
    let stream: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let missed = false;
    const close = (): void => {
      clearTimeout(timer);
      stream?.close();
    };
    const open = (): void => {
      close();
      // A browser keeps only six connections to a server, so a seventh tab would never load.
      missed ||= document.hidden;
      if (document.hidden) return;
      stream = new EventSource(path);
      stream.addEventListener('ready', () => {
        setConnected(true);
        if (missed)
          void client.invalidateQueries({
            predicate: ({ queryKey, state }) => queryKey[0] === SERVER || state.status === 'error',
          });
        missed = false;
      });
      stream.onerror = () => {
        missed = true;
        setConnected(false);
        // The browser gives up for good on a refusal.
        if (stream?.readyState === EventSource.CLOSED) timer = setTimeout(open, REOPEN_MS);
      };
      stream.onmessage = ({ data }) => {
        for (const name of listChanged(JSON.parse(data) as Notice)) changed.add(name);
        void refresh();
      };
    };
    open();
    document.addEventListener('visibilitychange', open);
    return () => {
      document.removeEventListener('visibilitychange', open);
      close();
    };
  }, [client, path]);
  return connected;
}
