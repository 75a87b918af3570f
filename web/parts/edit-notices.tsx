import type { ReactNode } from 'react';

/** `children` say what became of the record while it was being edited. */
export function EditNotices({ stored, children }: { stored: boolean; children?: ReactNode }): ReactNode {
  return (
    <>
      {children && (
        <p className="notice" role="alert">
          {children}
        </p>
      )}
      {!stored && (
        <p className="notice" role="alert">
          This browser's storage is full or switched off, so a reload would lose your edit.
        </p>
      )}
    </>
  );
}
