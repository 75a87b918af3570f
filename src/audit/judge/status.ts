export type Status =
  'SATISFIED' | 'SATISFIED_WITH_REPAIRS' | 'FAIL' | 'INCONCLUSIVE' | 'NO_LATER_GOVERNED_ACTION' | 'NOT_APPLICABLE';

const MILD: Status[] = ['SATISFIED_WITH_REPAIRS', 'SATISFIED', 'NO_LATER_GOVERNED_ACTION'];

const firstOf = (order: readonly Status[], statuses: readonly Status[]): Status =>
  order.find((status) => statuses.includes(status)) ?? 'NOT_APPLICABLE';

/** Within a recording, doubt outranks failure. */
export const worstWithin = (statuses: readonly Status[]): Status =>
  firstOf(['INCONCLUSIVE', 'FAIL', ...MILD], statuses);

/** Over many recordings, one that can't be read must not hide another's failure. */
export const worstAcross = (statuses: readonly Status[]): Status =>
  firstOf(['FAIL', 'INCONCLUSIVE', ...MILD], statuses);

export type Outcome = 'pass' | 'fail' | 'inconclusive' | 'not-applicable';

export const OUTCOMES: Record<Status, Outcome> = {
  SATISFIED: 'pass',
  SATISFIED_WITH_REPAIRS: 'pass',
  FAIL: 'fail',
  INCONCLUSIVE: 'inconclusive',
  NO_LATER_GOVERNED_ACTION: 'not-applicable',
  NOT_APPLICABLE: 'not-applicable',
};
