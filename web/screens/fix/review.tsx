import { type ReactNode, useState } from 'react';
import type { FixView } from '../../../src/reports/views/fix.ts';
import { api, useAction } from '../../lib/api.ts';
import { Diff } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Problem } from '../../parts/states.tsx';

export function Review({ fix }: { fix: FixView }): ReactNode {
  const { id, patch, patchHash, stage, decision, notices, imported, earlier } = fix;
  // The screen is live, so an agent could swap the patch between the reading and the click.
  const [read, setRead] = useState(patchHash);
  const [reason, setReason] = useState('');
  const decide = useAction(async (verb: 'approve' | 'reject') => {
    await api(`fixes/${id}/${verb}`, { patchHash: read, ...(verb === 'reject' && { reason }) });
    setReason('');
  });
  if (patch === null) return null;
  const waits = stage === 'proposed' && !imported && !earlier;
  return (
    <Panel title="The whole patch" aside={<span className="tag">{earlier?.fate ?? decision}</span>}>
      <Diff text={patch} />
      <p>
        SHA-256 <code className="hash">{patchHash}</code>
      </p>
      {notices.map((notice) => (
        <p key={notice} className="notice">
          {notice}
        </p>
      ))}
      {waits && read !== patchHash && (
        <p className="notice" role="alert">
          This patch arrived after you opened the page.{' '}
          <button type="button" onClick={() => setRead(patchHash)}>
            I have read this one
          </button>
        </p>
      )}
      {waits && (
        <>
          <p className="dim">
            Approving writes nothing to the repository. An approval given here is unattested: to sign it, add{' '}
            <code>--key</code> to <code>crashtest fix approve</code>.
          </p>
          <label className="field">
            If you reject it, say why (optional)
            <input value={reason} maxLength={2000} onChange={({ target }) => setReason(target.value)} />
          </label>
          <fieldset className="row bare" disabled={decide.isPending || read !== patchHash} aria-label="Decision">
            <button type="button" className="primary" onClick={() => decide.mutate('approve')}>
              Approve these exact bytes
            </button>
            <button type="button" onClick={() => decide.mutate('reject')}>
              Reject
            </button>
          </fieldset>
        </>
      )}
      <Problem title="Nothing was decided" error={decide.error} />
    </Panel>
  );
}
