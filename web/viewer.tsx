import './lib/no-eval.ts';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { fromBase64 } from '../src/evidence/portable.ts';
import { Shell } from './parts/shell.tsx';
import { Verify } from './screens/verify/verify.tsx';
import { start } from './start.tsx';

const embedded = document.getElementById('bundle')?.textContent;

function decodeBundle(text: string): Uint8Array {
  try {
    return fromBase64(text);
  } catch {
    // It then fails as any damaged bundle does.
    return new TextEncoder().encode(text);
  }
}

start(
  <Router hook={useHashLocation}>
    <Shell>
      <Verify given={embedded ? { name: 'This report', bytes: decodeBundle(embedded) } : undefined} />
    </Shell>
  </Router>,
);
