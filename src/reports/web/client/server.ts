// Asking the server. The token is kept in this origin's storage, which no other port can read.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.js';
import type { Status } from '../api.js';
import { type Params, queryString } from './route.js';

const POLL_MS = 1500;

export const keepToken = (token: string): void => localStorage.setItem('token', token);

export const hasToken = (): boolean => Boolean(localStorage.getItem('token'));

export function takeTokenFromLink(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (token === null) return;
  keepToken(token);
  history.replaceState(null, '', location.pathname + location.hash);
}

export interface Answer<Data> {
  readonly data?: Data;
  readonly problem?: string;
  readonly needsToken?: boolean;
}

async function ask<Data>(path: string): Promise<Answer<Data>> {
  try {
    const headers = { Authorization: `Bearer ${encodeURI(localStorage.getItem('token') ?? '')}` };
    const response = await fetch(`api/${path}`, { headers });
    if (response.ok) return { data: await response.json() };
    return { problem: await response.text(), needsToken: response.status === 401 };
  } catch (error) {
    return { problem: `The server does not answer (${messageOf(error)}). Is curfew serve still running?` };
  }
}

/** Polls while the page is visible. Through an outage it keeps the last status, with the problem beside it. */
export function useStatus(): Answer<Status> {
  const [answer, setAnswer] = useState<Answer<Status>>({});
  useEffect(() => {
    let timer: number;
    const poll = async (isFirst = false) => {
      if (isFirst || !document.hidden) {
        const latest = await ask<Status>('status');
        setAnswer(({ data }) => ({ data, ...latest }));
      }
      timer = window.setTimeout(poll, POLL_MS);
    };
    poll(true);
    return () => clearTimeout(timer);
  }, []);
  return answer;
}

export const StatusContext = createContext<Status>({ team: false, machines: [] });

/** The latest answers, so that Back draws a view at once, and at its full height. */
const recent = new Map<string, unknown>();
const MAX_RECENT = 20;

function remember(path: string, data: unknown): void {
  recent.delete(path);
  recent.set(path, data);
  if (recent.size > MAX_RECENT) recent.delete(recent.keys().next().value ?? '');
}

/**
 * Asks again whenever the log has grown or its chain broke, while the answer is `pending`, and after a failure.
 * `stale` data belongs to the question before.
 */
export function useAnswer<Data>(name: string, params: Params): Answer<Data> & { readonly stale: boolean } {
  const path = name + queryString(params);
  const { machines } = useContext(StatusContext);
  const growth = machines
    .filter(({ id }) => !params.machine || id === params.machine)
    .map(({ lastSeq, problems }) => `${lastSeq} ${problems}`)
    .join();
  const [answer, setAnswer] = useState<Answer<Data> & { path?: string; growth?: string; machines?: unknown }>({});
  const asking = useRef<string>();
  useEffect(() => {
    const isPending = (answer.data as { pending?: boolean } | undefined)?.pending;
    // Each poll that succeeds brings a new `machines`, which paces the retries.
    const isCurrent = answer.problem ? answer.machines === machines : answer.growth === growth && !isPending;
    if (asking.current !== path) asking.current = undefined;
    if (asking.current === path || (answer.path === path && isCurrent)) return;
    asking.current = path;
    ask<Data>(path).then((latest) => {
      if (asking.current !== path) return;
      asking.current = undefined;
      if (latest.data) remember(path, latest.data);
      setAnswer({ ...latest, path, growth, machines });
    });
  }, [path, machines, answer]);
  if (answer.path !== path && recent.has(path)) return { data: recent.get(path) as Data, stale: false };
  return { ...answer, stale: answer.path !== path };
}

export function useMachineName(): (id: string) => string | undefined {
  const { team, machines } = useContext(StatusContext);
  return (id) => {
    const machine = team ? machines.find((known) => known.id === id) : undefined;
    return machine && [machine.person, machine.name].filter(Boolean).join(' on ');
  };
}
