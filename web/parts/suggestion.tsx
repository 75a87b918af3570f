import type { ReactNode } from 'react';
import type { LineFinding } from '../../src/arena/results/findings.ts';
import {
  describeRewrite,
  describeShownAt,
  describeStale,
  listDiffLines,
  type Shown,
} from '../../src/reports/suggestions.ts';
import { Diff } from './code.tsx';
import { Words } from './words.tsx';

export function Suggested({ finding, rewrite, shownAt }: Shown & { finding: LineFinding }): ReactNode {
  const words = rewrite
    ? [describeRewrite(rewrite, finding), ...describeStale(rewrite)].join(' ')
    : shownAt && describeShownAt(shownAt);
  if (!words) return null;
  return (
    <>
      <p className="dim">
        <Words text={words} />
      </p>
      {rewrite && <Diff text={listDiffLines(rewrite, finding).join('\n')} />}
    </>
  );
}
