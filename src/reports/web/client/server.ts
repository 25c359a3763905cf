// Asking the server. The token is kept in this origin's storage, which no other port can read.
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.js';
import type { Status } from '../api.js';
import { type Params, queryString } from './route.js';

const POLL_MS = 1500;

export const keepToken = (token: string): void => localStorage.setItem('token', token);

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

/** Asks again whenever the log has grown, and after a failure. `stale` data belongs to the question before. */
export function useAnswer<Data>(name: string, params: Params): Answer<Data> & { readonly stale: boolean } {
  const path = name + queryString(params);
  const { machines } = useContext(StatusContext);
  const growth = machines.reduce(
    (sum, { id, lastSeq }) => sum + (params.machine && id !== params.machine ? 0 : lastSeq),
    0,
  );
  const [answer, setAnswer] = useState<Answer<Data> & { path?: string; growth?: number; machines?: unknown }>({});
  const asking = useRef<string>();
  useEffect(() => {
    // Each poll that succeeds brings a new `machines`, which paces the retries.
    const isCurrent = answer.problem ? answer.machines === machines : answer.growth === growth;
    if (asking.current === path || (answer.path === path && isCurrent)) return;
    asking.current = path;
    ask<Data>(path).then((latest) => {
      if (asking.current !== path) return;
      asking.current = undefined;
      setAnswer({ ...latest, path, growth, machines });
    });
  }, [path, machines, answer]);
  return { ...answer, stale: answer.path !== path };
}

export function useMachineName(): (id: string) => string | undefined {
  const { team, machines } = useContext(StatusContext);
  return (id) => {
    const machine = team ? machines.find((known) => known.id === id) : undefined;
    return machine && [machine.person, machine.name].filter(Boolean).join(' on ');
  };
}
