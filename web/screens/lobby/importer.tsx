import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, withQuery } from '../../lib/api.ts';
import { DropZone } from '../../parts/drop-zone.tsx';
import { Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';

const MAX_ZIP_BYTES = 100 * 1024 * 1024;

type Upload = UseMutationResult<{ source: string }, Error, File>;

export const useUpload = (): Upload =>
  useMutation({
    async mutationFn(file: File) {
      if (file.size > MAX_ZIP_BYTES) throw new Error('It is over 100 MB. Type its path instead.');
      return api<{ source: string }>(withQuery('uploads', { name: file.name }), file);
    },
  });

export function Importer({
  text,
  sample,
  upload,
  onType,
  onImport,
}: {
  text: string;
  sample: string | undefined;
  upload: Upload;
  onType(text: string): void;
  onImport(source: string): void;
}): ReactNode {
  // A reset drops the answer to an upload that is under way, so the user's last word counts.
  const take = (next: string): void => {
    upload.reset();
    onImport(next.trim());
  };
  return (
    <>
      <Form className="row importer" onSubmit={() => take(text)}>
        <label className="field">
          A path or git URL
          <input
            value={text}
            placeholder="~/my-repository, a plugin, a skill or AGENTS.md"
            spellCheck={false}
            onChange={({ target }) => {
              upload.reset();
              onType(target.value);
            }}
          />
        </label>
        <button type="submit">Import</button>
      </Form>
      <div className="row">
        <DropZone
          label={upload.isPending ? 'Reading the zip…' : 'Drop a .zip or .skill here, or choose one'}
          accept=".zip,.skill"
          onFile={(file) => {
            // The earlier source must not be played in its place, even if the upload fails.
            onType('');
            upload.mutate(file, { onSuccess: (saved) => take(saved.source) });
          }}
        />
        <button type="button" disabled={!sample} onClick={() => take(sample ?? '')}>
          Use the sample
        </button>
      </div>
      <Problem title="Could not import it" error={upload.error} />
    </>
  );
}
