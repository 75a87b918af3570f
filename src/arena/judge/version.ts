/** Raise this with the first change after a release that gives any stored evidence another verdict. */
export const RULES_VERSION = 2;

/** The oldest rules that can have judged a record of this format. */
export const getOldestRules = (format: number): number => (format < 2 ? 1 : 2);
