import type { ReactNode } from 'react';
import { harmless } from '../../src/reports/harmless.ts';
import { numbered } from '../lib/format.ts';

/** A sentence that was written for a terminal too, with its commands in backticks. It may quote an agent or a skill. */
export function Words({ text }: { text: string }): ReactNode {
  return numbered(harmless(text).split(/`([^`\n]+)`/)).map(([at, part]) =>
    at % 2 === 1 ? (
      <code key={at} className="quoted">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

export function Notices({ texts }: { texts: readonly string[] }): ReactNode {
  return numbered(texts).map(([at, text]) => (
    <p key={at} className="notice">
      <Words text={text} />
    </p>
  ));
}

/** The entries of a `dl`, without the labels that have no text. */
export function Terms({ of }: { of: [label: string, texts: readonly string[]][] }): ReactNode {
  return of
    .filter(([, texts]) => texts.length > 0)
    .map(([label, texts]) => (
      <div key={label}>
        <dt>{label}</dt>
        {numbered(texts).map(([at, text]) => (
          <dd key={at}>
            <Words text={text} />
          </dd>
        ))}
      </div>
    ));
}
