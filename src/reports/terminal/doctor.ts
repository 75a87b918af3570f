import type { Diagnosis } from '../../arena/doctor/machine.ts';
import { Page, type Screen } from './page.ts';

const LOOKS = { ok: 'pass', warn: 'warn', fail: 'fail', absent: 'not-applicable' } as const;

export function doctorReport(checks: readonly Diagnosis[], screen: Screen): string {
  const page = new Page(screen);
  const width = Math.max(...checks.map(({ id }) => id.length));
  for (const { id, status, message } of checks) {
    const lead = `${page.mark(LOOKS[status])} ${id.padEnd(width)}  `;
    page.prose(message, width + 4, status === 'absent' ? page.colours.dim : undefined, lead);
  }
  return page.toString();
}
