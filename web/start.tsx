import './styles/base.css';
import './styles/parts.css';
import './styles/audit.css';
import './styles/fight.css';
import './styles/journeys.css';
import './styles/scoreboard.css';
import './styles/screens.css';
import './styles/skill.css';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { dropSecondPresses } from './lib/double-press.ts';
import { keepFocus } from './lib/focus.ts';

export function start(app: ReactNode): void {
  // The server is on this machine, so being offline changes nothing. The event stream says when to ask again.
  const queries = { retry: false, refetchOnWindowFocus: false, networkMode: 'always' } as const;
  const client = new QueryClient({ defaultOptions: { queries, mutations: { networkMode: 'always' } } });
  const root = document.getElementById('root') as HTMLElement;
  dropSecondPresses();
  keepFocus(root);
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={client}>{app}</QueryClientProvider>
    </StrictMode>,
  );
}
