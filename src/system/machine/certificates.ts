import { resolve } from 'node:path';
import { realPath } from '../files.ts';
import type { Env } from '../process.ts';
import { certificateSettings, pickEnv } from './tools.ts';

/** Whom the agent CLIs trust, as the user set it. A relative path would lead elsewhere from a workspace. */
export function findCertificates(): Env {
  const paths = Object.entries({ ...certificateSettings(), ...pickEnv(['CODEX_CA_CERTIFICATE']) });
  return {
    ...Object.fromEntries(paths.map(([name, path]) => [name, realPath(path) ? resolve(path) : path])),
    ...pickEnv(['CLAUDE_CODE_CERT_STORE', 'NODE_USE_SYSTEM_CA']),
  };
}
