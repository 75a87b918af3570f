import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import type { Source, Views } from './source.ts';

/** A refusal becomes an error with the server's own words. */
export async function request(
  path: string,
  body?: object | Blob,
  headers: Record<string, string> = {},
): Promise<Response> {
  const isFile = body instanceof Blob;
  const post = body && {
    method: 'POST',
    headers: { ...headers, 'content-type': isFile ? 'application/zip' : 'application/json' },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, post).catch(() => {
    throw new Error('The server is not answering. Start `crashtest arcade` again.');
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => undefined);
  throw new Error(refusal?.error?.message ?? `The server answered with status ${response.status}.`);
}

export const api = async <T>(path: string, body?: object | Blob): Promise<T> => (await request(path, body)).json();

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

const FOLDERS: Record<keyof Views, string> = {
  record: 'records',
  audit: 'audits',
  match: 'matches',
  skills: 'matches',
  skill: 'matches',
  line: 'matches',
  trial: 'trials',
  steps: 'trials',
  repair: 'repairs',
  smoke: 'smokes',
  screening: 'screenings',
  fix: 'fixes',
  journey: 'journeys',
  journeyPlan: 'journey-plans',
};

/** These views lie under their record's own address. */
const PARTS: readonly (keyof Views)[] = ['steps', 'skills', 'skill', 'line'];

export const SERVER = 'server';

export const serverSource: Source = {
  key: SERVER,
  live: true,
  read: (name, id, query) =>
    api(withQuery(`${FOLDERS[name]}/${encodeURIComponent(id)}${PARTS.includes(name) ? `/${name}` : ''}`, query)),
  screenshot: (run, hash) => `/api/journeys/${run}/screenshots/${hash}`,
};

/** The server marks the page. It enforces the restrictions itself, and this only keeps them out of sight. */
export const PUBLIC_DEMO = document.documentElement.hasAttribute('data-public-demo');

/** It fetches first, so that a refusal is shown in words instead of being saved as a file. */
export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Something that changes the store. It is not sent twice at once, and what is on screen is read again afterwards. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  then?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  const underWay = useRef(new Set<Input>()).current;
  const action = useMutation({
    mutationFn: act,
    onSuccess: (result) => then?.(result),
    onSettled: (_result, _error, input) =>
      client.invalidateQueries({ queryKey: [SERVER] }).finally(() => underWay.delete(input)),
  });
  const mutate = (input: Input, options?: Parameters<typeof action.mutate>[1]): void => {
    if (underWay.has(input)) return;
    underWay.add(input);
    action.mutate(input, options);
  };
  return { ...action, mutate: mutate as typeof action.mutate };
}
