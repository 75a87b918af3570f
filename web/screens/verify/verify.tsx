import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { MAX_BUNDLE_BYTES } from '../../../src/evidence/bundle/format.ts';
import { type Unpacked, unpackReport } from '../../../src/evidence/bundle/report.ts';
import { summariseChanges } from '../../../src/reports/older-rules.ts';
import { pathOf } from '../../lib/format.ts';
import { SourceContext } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { DropZone } from '../../parts/drop-zone.tsx';
import { Heading } from '../../parts/shell.tsx';
import { Empty, Loading, Problem } from '../../parts/states.tsx';
import { RecordScreens } from '../records.tsx';
import { alterOneByte, check } from './check.ts';
import { Findings } from './findings.tsx';

interface Given extends Unpacked {
  name: string;
}

/** The file outlives this screen, so that a look at another doesn't lose it. */
const held: { file?: Given | undefined; count: number } = { count: 0 };

/** `given` is the bundle inside a report, which opens on its record. */
export function Verify({ given }: { given?: Given | undefined }): ReactNode {
  const [location, navigate] = useLocation();
  const [file, setFile] = useState(held.file ?? given);
  const [tampered, setTampered] = useState(false);
  const [unread, setUnread] = useState<unknown>();
  const change = useMemo(() => (tampered && file ? alterOneByte(file.bytes) : undefined), [tampered, file]);
  const { data, error, isLoading } = useQuery({
    queryKey: ['bundle', held.count, tampered],
    queryFn: () => check({ ...file, bytes: change?.bytes ?? file?.bytes ?? new Uint8Array() }),
    enabled: file !== undefined,
    staleTime: Infinity,
    structuralSharing: false,
  });
  const open = async (dropped: File): Promise<void> => {
    // The last file's verdict must not stand under this one's refusal.
    held.file = undefined;
    held.count++;
    setFile(undefined);
    if (dropped.size > MAX_BUNDLE_BYTES) throw new Error('It is over 256 MB, which no bundle is.');
    held.file = { name: dropped.name, ...unpackReport(new Uint8Array(await dropped.arrayBuffer())) };
    held.count++;
    setUnread(undefined);
    setTampered(false);
    setFile(held.file);
    navigate('/check', { replace: true });
  };

  const subject = data?.bundle.records.find(({ id }) => id === data.bundle.subject);
  const onRecord = location !== '/check' && (location !== '/' || (file === given && !tampered));
  if (data?.source && subject && onRecord) {
    const changes = summariseChanges(data.verification);
    return (
      <SourceContext value={data.source}>
        <p className="notice proof">
          <Badge status={data.verification.status} /> {file?.page ? `The evidence in ${file.name}` : file?.name} was
          checked and judged again in this browser. {changes && <strong>Outcome: {changes}. </strong>}
          <Link href="/check">What that proves</Link>
        </p>
        <RecordScreens location={location === '/' ? pathOf(subject) : location} />
      </SourceContext>
    );
  }
  return (
    <>
      <Heading title="Verify a bundle" />
      <DropZone
        label="Drop a bundle or an HTML report here, or choose one. It is checked in this browser, and nothing is uploaded."
        accept=".json,.html,application/json,text/html"
        onFile={(dropped) => open(dropped).catch(setUnread)}
      />
      <Problem title="Could not read the file" error={unread} />
      {!file && !unread && (
        <Empty title="No bundle yet">
          Export any record from the scoreboard, or with <code>crashtest export ID --out FILE</code>.
        </Empty>
      )}
      {file && (
        <div className="row lead">
          <strong>{file === given ? 'This report' : file.name}</strong>
          {(data?.source || tampered) && (
            <button type="button" onClick={() => setTampered(!tampered)}>
              {tampered ? 'Put the byte back' : 'Alter one byte'}
            </button>
          )}
          <p role="status">
            {change && `Byte ${change.at} is now "${change.to}" instead of "${change.from}", in memory only.`}
          </p>
        </div>
      )}
      {isLoading && <Loading what="Checking every hash, and judging again" />}
      <Problem title="Rejected" error={error} />
      {data && <Findings verification={data.verification} />}
    </>
  );
}
