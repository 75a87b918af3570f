import { Fragment, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import { explainHunks, listLeftToDo, listReasonTexts } from '../../../src/reports/patch.ts';
import type { RepairView } from '../../../src/reports/views/repair.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { api, useAction } from '../../lib/api.ts';
import { numbered } from '../../lib/format.ts';
import { useRemembered } from '../../lib/remembered.ts';
import { Diff } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Problem } from '../../parts/states.tsx';
import { Notices, Words } from '../../parts/words.tsx';

type Texts = Record<string, string>;

export function Patch({ repair }: { repair: RepairView }): ReactNode {
  const { id, author, patch, patchHash, status, imported, rematch } = repair;
  const [, navigate] = useLocation();
  const [draft, setDraft] = useRemembered<Texts | false>(`draft ${id}`, false);
  const approve = useAction(
    () => api(`repairs/${id}/approve`, { patchHash }),
    () => window.scrollTo(0, 0),
  );
  const reject = useAction(() => api(`repairs/${id}/reject`, {}));
  const revise = useAction(
    (files: Texts) => api<{ id: string }>(`repairs/${id}/revise`, { files }),
    (revised) => {
      setDraft(false);
      navigate(`/repairs/${revised.id}`);
    },
  );
  const busy = approve.isPending || reject.isPending || revise.isPending;
  const by =
    author.by === 'model'
      ? `written by ${author.model ?? 'a model'}`
      : author.by === 'user'
        ? 'edited by a person'
        : 'from the evidence';
  if (draft && status === 'pending') {
    return (
      <Panel title={`Edit the patched ${nameKind(repair.skillKind)}`}>
        {Object.entries(draft).map(([path, text]) => (
          <label key={path} className="field">
            {path}
            <textarea
              // biome-ignore lint/a11y/noAutofocus: the Edit button that had the focus is gone
              autoFocus
              rows={22}
              spellCheck={false}
              value={text}
              onChange={({ target }) => setDraft({ ...draft, [path]: target.value })}
            />
          </label>
        ))}
        <p className="dim">Your edit becomes a new patch, with its own hash, and replaces this one.</p>
        <div className="row">
          <button type="button" className="primary" disabled={busy} onClick={() => revise.mutate(draft)}>
            {revise.isPending ? 'Trying it…' : 'Propose this'}
          </button>
          <button type="button" disabled={busy} onClick={() => setDraft(false)}>
            Discard the edit
          </button>
        </div>
        <Problem title="Nothing was proposed" error={revise.error} />
      </Panel>
    );
  }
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
            <button type="button" disabled={busy} onClick={() => setDraft(repair.files)}>
              Edit
            </button>
            <button type="button" disabled={busy} onClick={() => reject.mutate()}>
              Reject
            </button>
          </div>
        </>
      )}
      {(status === 'rejected' || status === 'superseded') && (
        <p role="status">
          This patch was {status}.{' '}
          {repair.successor && <Link href={`/repairs/${repair.successor}`}>Open the newer one</Link>}
        </p>
      )}
      <Problem title="Nothing was approved" error={approve.error} />
      <Problem title="Not rejected" error={reject.error} />
    </Panel>
  );
}
