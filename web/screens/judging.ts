import '../lib/no-eval.ts';

export { Replay } from './replay.tsx';
export { Verify } from './verify/verify.tsx';
