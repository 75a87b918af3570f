import type { ReactNode } from 'react';
import { harmless, visible } from '../../src/reports/harmless.ts';
import { numbered } from '../lib/format.ts';

const SHORT_LINES = 12;

const TONES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** A unified diff, line for line. Nothing is parsed away, because a person may be approving exactly these bytes. */
export function Diff({ text }: { text: string }): ReactNode {
  return (
    <pre className="diff">
      {numbered(visible(text).replace(/\n$/, '').split('\n')).map(([at, line]) => (
        <span key={at} className={/^(diff |--- [ab/]|\+\+\+ [ab/])/.test(line) ? 'file' : TONES[line.charAt(0)]}>
          {line}
          {'\n'}
        </span>
      ))}
    </pre>
  );
}

/** Whatever an agent or a program wrote. */
export function Output({ text }: { text: string }): ReactNode {
  const lines = harmless(text).trimEnd().split('\n');
  if (lines.join('') === '') return null;
  const rest = lines.slice(SHORT_LINES);
  if (rest.length < 3) return <pre className="output">{lines.join('\n')}</pre>;
  return (
    <div className="output">
      <pre>{lines.slice(0, SHORT_LINES).join('\n')}</pre>
      <details>
        <summary>{rest.length} more lines</summary>
        <pre>{rest.join('\n')}</pre>
      </details>
    </div>
  );
}

export function Command({ text, place }: { text: string; place?: string | undefined }): ReactNode {
  return (
    <pre className="command">
      <span className="place">{place ?? '$'}</span> {harmless(text)}
    </pre>
  );
}
