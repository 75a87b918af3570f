import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import type { Preview } from '../../../src/journeys/review/export.ts';
import type { Review } from '../../../src/journeys/review/record.ts';
import { visible } from '../../../src/reports/harmless.ts';
import { type ExportState, readExportState } from '../../../src/reports/views/journey-export.ts';
import { PUBLIC_DEMO, request, SERVER, useAction } from '../../lib/api.ts';
import { when } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Choice } from '../../parts/fields.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Loading, Problem } from '../../parts/states.tsx';
import { useJourneyLobby } from './lobby.ts';

export async function reviewApi<T>(run: string, verb: string, body: object): Promise<T> {
  return (await request(`journeys/${run}/review/${verb}`, body, { 'crashtest-intent': verb })).json();
}

export function Issue({ review, open }: { review: Review; open: boolean }): ReactNode {
  const { issue, status } = review;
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
  const last = readExportState(review, open, Date.now());
  return (
    <Panel title="GitHub issue" aside={<ExportBadge review={review} open={open} />}>
      {last && <LastTry last={last} />}
      {status === 'approved' && open ? (
        <Sending key={review.revision} run={review.run} last={last} />
      ) : (
        !last && (
          <p className="dim">
            {open ? 'Once the draft is approved, you can preview its issue here.' : 'None was filed.'}
          </p>
        )
      )}
    </Panel>
  );
}

const RUNNING_MS = 2000;

const LABELS: Record<ExportState['status'], string> = {
  running: 'exporting',
  failed: 'export failed',
  inconclusive: 'export unsettled',
};

export function ExportBadge({ review, open }: { review: Review; open: boolean }): ReactNode {
  const status = readExportState(review, open, Date.now())?.status;
  const client = useQueryClient();
  // A try may end after the page has read it and before the event stream opens.
  useEffect(() => {
    if (status !== 'running') return undefined;
    const read = (): Promise<void> =>
      client.invalidateQueries({ queryKey: [SERVER, 'journey'] }, { cancelRefetch: false });
    const timer = setInterval(read, RUNNING_MS);
    return () => clearInterval(timer);
  }, [client, status]);
  return status && <Badge status={status}>{LABELS[status]}</Badge>;
}

function LastTry({ last: { status, repo, at, error, result, next } }: { last: ExportState }): ReactNode {
  if (status === 'running') return <Loading what={`Asking GitHub to create it in ${visible(repo)}`} />;
  return (
    <>
      <Problem title={`The export to ${visible(repo)} did not finish (${when(at)})`} error={error} />
      <p className={status === 'inconclusive' ? 'notice' : ''}>
        {visible(result)} {next}
      </p>
    </>
  );
}

function Sending({ run, last }: { run: string; last: ExportState | null }): ReactNode {
  const { repos = [], canExport } = useJourneyLobby().data ?? {};
  const [repo, setRepo] = useState<string>();
  const confirm = useAction(({ token, hash }: Preview) => reviewApi(run, 'confirm', { token, hash }));
  const preview = useAction(() => reviewApi<Preview>(run, 'preview', { repo: repo ?? repos[0] }), confirm.reset);
  const running = last?.status === 'running';
  // A preview is used once, whatever comes of it.
  const shown = confirm.isError || running ? undefined : preview.data;
  // What the store knows of is shown already.
  const unstored = confirm.error?.message === last?.error ? null : confirm.error;
  const why = PUBLIC_DEMO
    ? 'The public demo creates no issue.'
    : 'To send it, start the Arcade with CRASHTEST_GITHUB_TOKEN set.';
  return (
    <>
      <fieldset className="row boxes" disabled={preview.isPending || confirm.isPending || running} aria-label="Preview">
        {repos.length > 1 && (
          <Choice label="Repository" value={repo ?? repos[0] ?? ''} options={repos} onChange={setRepo} />
        )}
        <button type="button" className={shown ? '' : 'primary'} onClick={() => preview.mutate()}>
          Preview the issue
        </button>
      </fieldset>
      <Problem title="There is no preview" error={preview.error} />
      <Problem title="The export did not finish" error={unstored} />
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
