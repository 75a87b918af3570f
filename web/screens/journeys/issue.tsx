import { type ReactNode, useState } from 'react';
import type { Preview } from '../../../src/journeys/review/export.ts';
import type { Review } from '../../../src/journeys/review/record.ts';
import { visible } from '../../../src/reports/harmless.ts';
import { PUBLIC_DEMO, request, useAction } from '../../lib/api.ts';
import { Badge } from '../../parts/badge.tsx';
import { Choice } from '../../parts/fields.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Loading, Problem } from '../../parts/states.tsx';
import { useJourneyLobby } from './lobby.ts';

export async function reviewApi<T>(run: string, verb: string, body: object): Promise<T> {
  return (await request(`journeys/${run}/review/${verb}`, body, { 'crashtest-intent': verb })).json();
}

export function Issue({ review, open }: { review: Review; open: boolean }): ReactNode {
  const { issue, attempts, status } = review;
  if (issue) {
    const name = `${issue.repo}#${issue.number}`;
    // A bundle may name any address.
    const linked = !review.imported && /^https?:\/\//.test(issue.url);
    return (
      <Panel title="GitHub issue" aside={<Badge status="exported" />}>
        <p role="status">Filed as {linked ? <a href={issue.url}>{name}</a> : visible(name)}. That is final.</p>
      </Panel>
    );
  }
  const unsure = attempts.findLast(({ unsureSince, state }) => unsureSince && state !== 'running');
  return (
    <Panel title="GitHub issue">
      {unsure && (
        <p className="notice">
          An earlier try got no answer, so the issue may exist in {unsure.repo}. Confirming looks for it first.
        </p>
      )}
      {status === 'approved' && open ? (
        <Sending key={review.revision} run={review.run} />
      ) : (
        <p className="dim">
          {open ? 'Once the draft is approved, you can preview its issue here.' : 'None was filed.'}
        </p>
      )}
    </Panel>
  );
}

function Sending({ run }: { run: string }): ReactNode {
  const { repos = [], canExport } = useJourneyLobby().data ?? {};
  const [repo, setRepo] = useState<string>();
  const confirm = useAction(({ token, hash }: Preview) => reviewApi(run, 'confirm', { token, hash }));
  const preview = useAction(() => reviewApi<Preview>(run, 'preview', { repo: repo ?? repos[0] }), confirm.reset);
  // A preview is used once, whatever comes of it.
  const shown = confirm.isError ? undefined : preview.data;
  const why = PUBLIC_DEMO
    ? 'The public demo creates no issue.'
    : 'To send it, start the Arcade with CRASHTEST_GITHUB_TOKEN set.';
  return (
    <>
      <fieldset className="row boxes" disabled={preview.isPending || confirm.isPending} aria-label="Preview">
        {repos.length > 1 && (
          <Choice label="Repository" value={repo ?? repos[0] ?? ''} options={repos} onChange={setRepo} />
        )}
        <button type="button" className={shown ? '' : 'primary'} onClick={() => preview.mutate()}>
          Preview the issue
        </button>
      </fieldset>
      <Problem title="There is no preview" error={preview.error} />
      <Problem title="The export did not finish" error={confirm.error} />
      {shown && (
        <>
          <p>
            Exactly this would go to <strong>{shown.repo}</strong>, through {shown.api}.
          </p>
          <h3>{visible(shown.title)}</h3>
          <pre className="output letter">{visible(shown.body)}</pre>
          <p>
            SHA-256 <code className="hash">{shown.hash}</code>
          </p>
          <button
            type="button"
            className="primary"
            disabled={!canExport || !confirm.isIdle}
            onClick={() => confirm.mutate(shown)}
          >
            Confirm: create it in {shown.repo}
          </button>
          {!canExport && <p className="dim">{why}</p>}
          {confirm.isPending && <Loading what="Asking GitHub" />}
        </>
      )}
    </>
  );
}
