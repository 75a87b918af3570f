import type { ReactNode } from 'react';
import type { Author } from '../../src/arena/repair/record.ts';
import { Panel } from './shell.tsx';

/** A model's words never share a panel, or a look, with the judge's. */
export function Advice({
  title,
  author,
  children,
}: {
  title: string;
  author: Omit<Author, 'by'>;
  children: ReactNode;
}): ReactNode {
  return (
    <Panel title={title} kind="advice" aside={<span className="tag">a model's advice</span>}>
      <p className="dim">
        From {author.model ?? 'a model'}, through {author.via}
        {author.baseUrl && ` at ${author.baseUrl}`}. It changes no verdict.
      </p>
      {children}
    </Panel>
  );
}
