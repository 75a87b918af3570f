import { Fragment, type ReactNode } from 'react';
import { counted } from '../../../src/arena/judge/check.ts';
import { explainHunks, listLeftToDo, listReasonTexts } from '../../../src/reports/patch.ts';
import type { RepairView } from '../../../src/reports/views/repair.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { api, useAction } from '../../lib/api.ts';
import { focusTop } from '../../lib/focus.ts';
import { numbered } from '../../lib/format.ts';
import { Diff } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Problem } from '../../parts/states.tsx';
import { Notices, Words } from '../../parts/words.tsx';

export function Patch({ repair, onEdit }: { repair: RepairView; onEdit(): void }): ReactNode {
  const { id, author, patch, patchHash, status, imported, rematch } = repair;
  const approve = useAction(() => api(`repairs/${id}/approve`, { patchHash }), focusTop);
  const reject = useAction(() => api(`repairs/${id}/reject`, {}), focusTop);
  const busy = approve.isPending || reject.isPending;
  const by =
    author.by === 'model'
      ? `written by ${author.model ?? 'a model'}`
      : author.by === 'user'
        ? 'edited by a person'
        : 'from the evidence';
  return (
    <Panel title="The whole patch" aside={<span className="tag">{by}</span>}>
      {numbered(explainHunks(patch, repair.reasons)).map(([at, { text, reasons }]) => (
        <Fragment key={at}>
          {text !== '' && <Diff text={text} />}
          {listReasonTexts(reasons).map((reason) => (
            <p key={reason}>
              <strong>Why:</strong> <Words text={reason} />
            </p>
          ))}
        </Fragment>
      ))}
      <Notices texts={listLeftToDo(repair)} />
      <p>
        SHA-256 <code className="hash">{patchHash}</code>
      </p>
      {status === 'pending' && !imported && (
        <>
          <p className="dim">
            Approving plays {counted(rematch.lost, 'lost card')} again and on fresh seeds
            {rematch.won > 0 && `, and ${counted(rematch.won, 'card')} that it had won`}. The dummy also plays the rest
            of its default run.{' '}
            {rematch.paid ? (
              <strong className="wary">A real agent's trials are billed to you.</strong>
            ) : (
              'All of that is simulated and free.'
            )}{' '}
            Your {nameKind(repair.skillKind)} is not written to.
          </p>
          <div className="row">
            <button type="button" className="primary" disabled={busy} onClick={() => approve.mutate()}>
              {approve.isPending ? 'Approving…' : 'Approve these exact bytes'}
            </button>
            <button type="button" disabled={busy} onClick={onEdit}>
              Edit
            </button>
            <button type="button" disabled={busy} onClick={() => reject.mutate()}>
              Reject
            </button>
          </div>
        </>
      )}
      <Problem title="Nothing was approved" error={approve.error} />
      <Problem title="Not rejected" error={reject.error} />
    </Panel>
  );
}
