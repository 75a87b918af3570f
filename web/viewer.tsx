import './lib/no-eval.ts';
import { Router } from 'wouter';
import { fromBase64 } from '../src/evidence/portable.ts';
import { HASH_ROUTING } from './lib/hash-routing.ts';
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
  <Router {...HASH_ROUTING}>
    <Shell>
      <Verify
        given={embedded ? { name: 'this report', bytes: decodeBundle(embedded), page: 'unchecked' } : undefined}
      />
    </Shell>
  </Router>,
);
