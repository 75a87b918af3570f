import { madeUpIn } from '../arena/judge/made-up.ts';
import type { Rigs } from '../evidence/bundle/export.ts';
import type { RecordKind } from '../evidence/record.ts';
import { checkContents } from './contents.ts';

export const RIGS: Rigs = {
  independent: ['match', 'journey-plan'] satisfies RecordKind[],
  madeUp: madeUpIn,
  failures(bundle) {
    const { broken, rechecks } = checkContents(bundle);
    return [
      ...broken.map((problem) => ({ ...problem, record: problem.record ?? bundle.subject, masked: false })),
      ...[...rechecks].flatMap(([record, list]) =>
        list.flatMap(({ check, differs, masked = false, today }) =>
          differs ? { record, check, message: differs, masked, today } : [],
        ),
      ),
    ];
  },
};
