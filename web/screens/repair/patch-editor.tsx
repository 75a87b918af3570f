import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { visible } from '../../../src/reports/harmless.ts';
import type { PatchedFile, RepairView } from '../../../src/reports/views/repair.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { api, useAction } from '../../lib/api.ts';
import type { Edit } from '../../lib/edit.ts';
import { EditNotices } from '../../parts/edit-notices.tsx';
import { Choice } from '../../parts/fields.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Awaited, Problem } from '../../parts/states.tsx';

export interface PatchEdit {
  /** The repair's status when the edit began. */
  status: RepairView['status'];
  /** The file that is open. */
  path?: string;
  /** Only the files that were typed in. */
  texts: Record<string, string>;
}

interface Props {
  repair: RepairView;
  edit: Edit<PatchEdit>;
  value: PatchEdit;
}

export function PatchEditor({ repair, edit, value }: Props): ReactNode {
  const { id, status, successor } = repair;
  const [, navigate] = useLocation();
  const listing = useQuery({
    queryKey: ['patched files', id],
    queryFn: () => api<{ files: PatchedFile[] }>(`repairs/${id}/files`),
  });
  const revise = useAction(
    () => api<{ id: string }>(`repairs/${id}/revise`, { files: value.texts }),
    (revised) => {
      edit.clear();
      navigate(`/repairs/${revised.id}`);
    },
  );
  const busy = revise.isPending;
  return (
    <Panel title={`Edit the patched ${nameKind(repair.skillKind)}`}>
      <EditNotices stored={edit.stored}>
        {status !== value.status && !busy && (
          <>
            This patch was {status} while you were editing it. Your edit is kept, and still starts from this patch.{' '}
            {successor && <Link href={`/repairs/${successor}`}>Open the newer one</Link>}
          </>
        )}
      </EditNotices>
      <Awaited query={listing} what="the files">
        {({ files }) => <Files files={files} value={value} readOnly={busy} onChange={edit.change} />}
      </Awaited>
      <p className="dim">Your edit becomes a new patch, with its own hash, and replaces any that waits for approval.</p>
      <fieldset className="row bare" disabled={busy} aria-label="Your edit">
        <button type="button" className="primary" onClick={() => revise.mutate()}>
          {busy ? 'Trying it…' : 'Propose this'}
        </button>
        <button type="button" onClick={edit.clear}>
          Discard the edit
        </button>
      </fieldset>
      <Problem title="Nothing was proposed" error={revise.error} />
    </Panel>
  );
}

function Files(props: {
  files: PatchedFile[];
  value: PatchEdit;
  readOnly: boolean;
  onChange(value: PatchEdit): void;
}): ReactNode {
  const { files, value, readOnly, onChange } = props;
  const file = files.find(({ path }) => path === value.path) ?? files[0];
  if (!file) return <p className="notice">Its files are not in the store. Run it again, and repair that.</p>;
  const { path, text } = file;
  const texts = new Map(Object.entries(value.texts));
  return (
    <>
      {files.length > 1 && (
        <div className="row">
          <Choice
            label="File"
            value={path}
            options={files.map((each) => each.path)}
            onChange={(chosen) => onChange({ ...value, path: chosen })}
          />
        </div>
      )}
      {text === null ? (
        <p className="notice">{visible(path)} can't be edited here: it is over 1 MB, or not UTF-8 text.</p>
      ) : (
        <label key={path} className="field">
          {visible(path)}
          <textarea
            // biome-ignore lint/a11y/noAutofocus: the Edit button that had the focus is gone
            autoFocus={value.path === undefined}
            rows={22}
            spellCheck={false}
            readOnly={readOnly}
            value={texts.get(path) ?? text}
            onChange={({ target }) => onChange({ ...value, texts: { ...value.texts, [path]: target.value } })}
          />
        </label>
      )}
      {texts.size > 0 && <p className="dim">Edited: {visible([...texts.keys()].join(', '))}.</p>}
    </>
  );
}
