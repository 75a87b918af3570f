import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Cited } from '../../../src/arena/repair/record.ts';
import type { ShownDiagnosis } from '../../../src/arena/repair/results.ts';
import { nameSkill } from '../../../src/reports/findings.ts';
import { describeOlder } from '../../../src/reports/older-rules.ts';
import type { RepairView } from '../../../src/reports/views/repair.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { useEdit } from '../../lib/edit.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { Advice } from '../../parts/advice.tsx';
import { Badge } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Notices, Words } from '../../parts/words.tsx';
import { Next } from './next.tsx';
import { Patch } from './patch.tsx';
import { type PatchEdit, PatchEditor } from './patch-editor.tsx';
import { Rematch } from './rematch.tsx';
import { Tryout } from './tryout.tsx';

export function Repair({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('repair', id)} what="the repair">
      {(repair) => <Loaded repair={repair} />}
    </Awaited>
  );
}

function Loaded({ repair }: { repair: RepairView }): ReactNode {
  const { live } = useSource();
  const edit = useEdit<PatchEdit>(`patch ${repair.id}`);
  const editing = live ? edit.value : undefined;
  const onEdit = (): void => edit.change({ status: repair.status, texts: {} });
  const next = live && !editing && <Next repair={repair} onEdit={onEdit} />;
  return (
    <>
      <Heading title={`Repair of ${nameSkill(repair)}`}>
        <Badge status={repair.status} />
        <Link href={`/trials/${repair.diagnosis.trial}`}>The defeat</Link>
        <ExportButton id={repair.id} />
      </Heading>
      <Notices texts={[...describeOlder(repair.rejudged), ...repair.notices]} />
      {repair.comparison ? <Rematch repair={repair} comparison={repair.comparison} next={next} /> : next}
      {repair.tryout && !repair.comparison && <Tryout tryout={repair.tryout} />}
      <div className="columns reversed">
        <Diagnosis diagnosis={repair.diagnosis} noun={nameKind(repair.skillKind)} />
        {editing ? (
          <PatchEditor repair={repair} edit={edit} value={editing} />
        ) : (
          <Patch repair={repair} onEdit={onEdit} />
        )}
      </div>
    </>
  );
}

function Diagnosis({ diagnosis, noun }: { diagnosis: ShownDiagnosis; noun: string }): ReactNode {
  const { author, trial, cited } = diagnosis;
  const parts: [string, Cited[]][] = [
    ['What happened', [diagnosis.observedFailure]],
    [`The gap in the ${noun}`, [diagnosis.gap]],
    ['Retries', [diagnosis.retryAnalysis]],
    ['Suggested changes', diagnosis.suggestedChanges],
  ];
  const body = (
    <dl>
      {parts.map(([name, items]) => (
        <div key={name}>
          <dt>{name}</dt>
          {numbered(items).map(([at, { text, events }]) => (
            <dd key={at}>
              <Words text={text} />
              {[...new Set(events)].map((event) => (
                <Link key={event} className="citation" href={evidenceOf(trial, event)} title={cited[event]}>
                  event {event}
                </Link>
              ))}
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
  return author.by === 'model' ? (
    <Advice title="Diagnosis" author={author}>
      {body}
    </Advice>
  ) : (
    <Panel title="Diagnosis" aside={<span className="tag">from the evidence alone</span>}>
      {body}
    </Panel>
  );
}
