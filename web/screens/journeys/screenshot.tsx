import { type ReactNode, useRef } from 'react';
import { harmless } from '../../../src/reports/harmless.ts';
import { useSource } from '../../lib/source.ts';

/** A dialog enlarges it, because a browser opens no tab for an image from a bundle. */
export function Screenshot({ run, hash, caption }: { run: string; hash: string; caption: string }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const alt = `The page after ${harmless(caption)}`;
  const image = <img src={useSource().screenshot(run, hash)} alt={alt} width={1440} height={900} />;
  return (
    <div className="shot">
      <button type="button" title="Enlarge" onClick={() => dialog.current?.showModal()}>
        {image}
      </button>
      <dialog ref={dialog} aria-label={alt}>
        <div className="panel-top">
          <p className="dim">
            SHA-256 <code>{hash}</code>
          </p>
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
        {image}
      </dialog>
    </div>
  );
}
