import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { SHOP_URL } from '../../../src/journeys/shop/modes.ts';
import type { JourneyLobby } from '../../../src/reports/views/journey-lobby.ts';
import { statusOf } from '../../../src/reports/wording.ts';
import { api, PUBLIC_DEMO, useAction } from '../../lib/api.ts';
import { useEdit } from '../../lib/edit.ts';
import { pathOf, when } from '../../lib/format.ts';
import { useRemembered } from '../../lib/remembered.ts';
import { useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { EditNotices } from '../../parts/edit-notices.tsx';
import { Field, Form, Tick } from '../../parts/fields.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Loading, Problem } from '../../parts/states.tsx';
import { InputFields, type InputForm } from './input-fields.tsx';
import { BILLED, useJourneyLobby, useOwnRuns } from './lobby.ts';
import { newStep, PlanEditor } from './plan-editor.tsx';
import { dropBlanks, type PlanForm } from './plan-form.ts';

export function Journeys(): ReactNode {
  const [form, setForm] = useRemembered<InputForm>('journey', { url: '', story: '', criterion: '', secrets: '' });
  const [inShop, setInShop] = useRemembered('journey-in-shop', PUBLIC_DEMO);
  const byHand = useEdit<PlanForm>('a new plan');
  const lobby = useJourneyLobby();
  const input = inShop ? { ...form, url: SHOP_URL, allowedHostname: '', secrets: '' } : form;
  const extra = inShop ? { case: lobby.data?.cases[0]?.id } : {};
  const { propose, state } = useProposal();
  const writeByHand = (): void => {
    const rest = {
      objective: form.criterion.slice(0, 2000),
      preconditions: 'The site is reachable.',
      stopWhen: [],
      waitSeconds: '',
    };
    byHand.change({ version: 1, ...input, ...rest, steps: [newStep([])] });
  };
  if (byHand.value) {
    return (
      <>
        <Heading title="Write a plan" />
        <EditNotices stored={byHand.stored} />
        <PlanEditor
          form={byHand.value}
          demo={inShop}
          path="journey-plans"
          extra={extra}
          onChange={byHand.change}
          onClose={byHand.clear}
        />
      </>
    );
  }
  return (
    <>
      <Heading title="Journeys" />
      <p>
        An acceptance criterion goes in. You approve a plan, a real browser follows it, and every verdict cites what the
        browser saw.
      </p>
      {PUBLIC_DEMO && (
        <p className="notice">
          <strong>Public demo.</strong> It tests only its own shop and creates no issue. Each visitor has 4 plans and 2
          runs in 10 minutes. What you type is stored, and whoever has its link can see it.
        </p>
      )}
      <Awaited query={lobby} what="the journeys">
        {(offer) => (
          <>
            <Cases offer={offer} />
            <div className="columns">
              <Form
                onSubmit={() =>
                  propose({
                    ...extra,
                    input: dropBlanks({ ...input, secrets: input.secrets.match(/[^\s,]+/g) ?? '' }),
                  })
                }
              >
                <Panel title="Your own criterion">
                  {!PUBLIC_DEMO && <Tick label="Try it in the demo shop" value={inShop} onChange={setInShop} />}
                  {!inShop && offer.secrets.length > 0 && (
                    <p className="dim">This server holds the secrets {offer.secrets.join(', ')}.</p>
                  )}
                  <InputFields form={form} demo={inShop} onChange={(changes) => setForm({ ...form, ...changes })} />
                  <fieldset className="row" disabled={state.isPending} aria-label="Plan it">
                    {offer.model && (
                      <button type="submit" className="primary">
                        Plan with a model{BILLED}
                      </button>
                    )}
                    <button type="button" onClick={writeByHand}>
                      Write the plan by hand
                    </button>
                  </fieldset>
                  {state.isPending && <Loading what="A model is planning" />}
                  <Problem title="No plan was made" error={state.error} />
                  {!PUBLIC_DEMO && <Pasted />}
                </Panel>
              </Form>
              <Recent offer={offer} />
            </div>
          </>
        )}
      </Awaited>
    </>
  );
}

function useProposal(onSaved?: () => void): {
  propose(body: object): void;
  state: { isPending: boolean; error: unknown };
} {
  const [, navigate] = useLocation();
  const state = useAction(
    (body: object) => api<{ id: string }>('journey-plans', body),
    ({ id }) => {
      onSaved?.();
      navigate(`/journey-plans/${id}`);
    },
  );
  return { propose: state.mutate, state };
}

function Cases({ offer }: { offer: JourneyLobby }): ReactNode {
  const [byModel, setByModel] = useState(false);
  const { propose, state } = useProposal();
  return (
    <Panel title="Demo cases" aside={<a href="/demo/shop">Look around the shop</a>}>
      <p className="dim">Each has a scripted plan, so it needs no model. The browser and the verdict are real.</p>
      {offer.model && <Tick label={`Have a model plan it instead${BILLED}`} value={byModel} onChange={setByModel} />}
      {byModel && state.isPending && <Loading what="A model is planning" />}
      <Problem title="No plan was made" error={state.error} />
      <ul className="roster cases">
        {offer.cases.map(({ id, title, story, criterion, expected }) => (
          <li key={id}>
            <button
              type="button"
              className="tile"
              disabled={state.isPending}
              onClick={() => propose({ case: id, input: byModel ? { story, criterion } : undefined })}
            >
              <span>
                {id} {title} <span className="dim">expected: {expected}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Pasted(): ReactNode {
  const { value: yaml = '', stored, change, clear } = useEdit<string>('a pasted plan');
  const [kept] = useState(yaml !== '');
  const { propose, state } = useProposal(clear);
  return (
    <details open={kept}>
      <summary>Paste a plan in YAML</summary>
      <div className="stack">
        <EditNotices stored={stored} />
        <Field label="YAML" rows={10} value={yaml} onChange={(text) => (text ? change(text) : clear())} />
        <Problem title="No plan was made" error={state.error} />
        <p>
          <button type="button" disabled={state.isPending} onClick={() => propose({ yaml })}>
            Propose it
          </button>
        </p>
      </div>
    </details>
  );
}

function Recent({ offer }: { offer: JourneyLobby }): ReactNode {
  const [own] = useOwnRuns();
  const records = [...offer.runs, ...offer.plans];
  return (
    <Panel title="Recent">
      {(PUBLIC_DEMO ? own : records).length === 0 && <p className="dim">Nothing yet. Pick a demo case.</p>}
      <ul className="history">
        {records.map((record) => (
          <Entry key={record.id} {...record} status={statusOf(record)} />
        ))}
        {PUBLIC_DEMO && own.map((id) => <OwnRun key={id} id={id} />)}
      </ul>
    </Panel>
  );
}

function OwnRun({ id }: { id: string }): ReactNode {
  const { data } = useView('journey', id);
  return data && <Entry {...data} title={data.plan.criterion.slice(0, 120)} />;
}

function Entry(record: { id: string; kind: string; title: string; status: string; createdAt: string }): ReactNode {
  return (
    <li>
      <Badge status={record.status} />
      <span>
        <Link href={pathOf(record)}>{record.title}</Link>
        <span className="dim">{when(record.createdAt)}</span>
      </span>
    </li>
  );
}
