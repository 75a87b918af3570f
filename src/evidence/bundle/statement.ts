import { STATEMENT_TYPE, type Statement } from '../signing/envelope.ts';
import type { Bundle } from './format.ts';

const PREDICATE_TYPE = 'urn:crashtest:bundle:v1';

/** What a bundle's signature signs. */
export function statementOf({ subject, digest, records, madeBy }: Bundle): Statement {
  const { kind, state, outcome } = records.find(({ id }) => id === subject) ?? {};
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: subject, digest: { sha256: digest } }],
    predicateType: PREDICATE_TYPE,
    predicate: { kind, state, outcome, madeBy },
  };
}

export function isAbout({ subject, predicateType }: Statement, bundle: Bundle): boolean {
  return predicateType === PREDICATE_TYPE && subject.some(({ digest }) => digest.sha256 === bundle.digest);
}
