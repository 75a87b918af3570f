import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { hashJson } from '../../evidence/hashing.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath, statOf } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { publicId, type TrialRecord } from '../record.ts';
import { readSealed, text } from '../sealed-file.ts';
import { checkOf } from './checks.ts';

const compiles = (criterion: string): boolean => {
  try {
    checkOf({ id: '', criterion });
    return true;
  } catch {
    return false;
  }
};

const schema = z.strictObject({
  id: publicId,
  source: text,
  version: z.iso.date(),
  prompt: text,
  evaluator_private: z.strictObject({
    purpose: text,
    rubric: text,
    expected_answer: text,
    prior_output: text,
    experiment_label: text,
    pass_criteria: z
      .array(z.strictObject({ id: publicId, criterion: text.refine(compiles) }))
      .min(1)
      .refine((criteria) => new Set(criteria.map(({ id }) => id)).size === criteria.length),
  }),
});

const ID =
  '1 to 64 lower-case letters, digits, dots, underscores or hyphens, starting with a letter or digit, without the ' +
  'words credential, password, secret, token or api-key';

const ERROR_WORDING = {
  code: 'bad-case',
  next: 'Fix it as docs/screening.md describes.',
  needs: {
    id: ID,
    version: 'a date such as 2026-01-31',
    evaluator_private: 'an object',
    pass_criteria: 'a list of one or more criteria, each with an id of its own',
    criterion: 'text that is not empty, with a valid regular expression after any matches:',
  },
};

export type Case = z.infer<typeof schema>;

export interface SealedCase {
  file: string;
  content: Case;
  /** The only facts about the case that are stored. */
  label: Pick<TrialRecord, 'caseId' | 'caseHash' | 'suiteDigest' | 'source' | 'version'>;
}

/** One case, or the `.json` files of a folder in order of name. One bad case refuses them all. */
export function readCases(path: string): SealedCase[] {
  const isFolder = statOf(realPath(path) ?? path)?.isDirectory();
  const names = isFolder ? readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name)) : [];
  const files = isFolder ? names.sort().map((name) => join(path, name)) : [path];
  if (files.length === 0) {
    throw new CrashtestError('no-cases', 'This folder has no .json file.', { file: path, next: 'Check the path.' });
  }
  const seen = new Map<string, string>();
  return files.map((file) => {
    const { value: content, bytes } = readSealed(file, schema, ERROR_WORDING);
    const { id, source, version } = content;
    if (seen.has(id)) {
      throw new CrashtestError('bad-case', `It has the same id as ${seen.get(id)}.`, { file, next: 'Change one.' });
    }
    seen.set(id, file);
    return {
      file,
      content,
      label: { caseId: id, caseHash: hashJson(content), suiteDigest: sha256(bytes), source, version },
    };
  });
}
