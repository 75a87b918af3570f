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
