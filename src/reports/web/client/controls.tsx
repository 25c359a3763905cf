// Filters, paging and loading states. Each filter writes to the address, and reads back from it.
import type { ComponentChildren } from 'preact';
import { useContext, useEffect, useRef } from 'preact/hooks';
import { dayAndTime } from '../../../base/dates.js';
import { SEARCH_FIELD } from './keys.js';
import { href, type Params, type Route, refine } from './route.js';
import { type Answer, StatusContext, useMachineName } from './server.js';

const TYPING_PAUSE_MS = 200;

export function Loaded<Data>(props: {
  answer: Answer<Data> & { stale: boolean };
  children: (data: Data) => ComponentChildren;
}) {
  const { data, problem, stale } = props.answer;
  if (problem && !stale) {
    return (
      <p class="banner bad" role="alert">
        {problem}
      </p>
    );
  }
  return (
    <div class="stack" aria-busy={stale}>
      {data ? props.children(data) : <p class="empty">Loading…</p>}
    </div>
  );
}

export const Reviewing = ({ pending }: { pending?: boolean }) =>
  pending ? (
    <p class="banner plain" role="status">
      Reviewing older sessions…
    </p>
  ) : null;

type Choices = readonly (readonly [value: string, label: string])[];

export const Choice = (props: { label: string; name: string; params: Params; choices: Choices }) => (
  <select
    aria-label={props.label}
    value={props.params[props.name] ?? ''}
    onChange={({ currentTarget }) => refine({ [props.name]: currentTarget.value })}
  >
    {props.choices.map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ))}
  </select>
);

export function MachineChoice({ params }: { params: Params }) {
  const { team, machines } = useContext(StatusContext);
  const nameOf = useMachineName();
  const choices = machines.map(({ id }) => [id, nameOf(id) ?? id] as const).sort(([, a], [, b]) => a.localeCompare(b));
  return team ? (
    <Choice label="Machine" name="machine" params={params} choices={[['', 'All machines'], ...choices]} />
  ) : null;
}

/** A filter that a link set, and that can only be taken off. */
export const Applied = ({ name, params, text = params[name] }: { name: string; params: Params; text?: string }) =>
  params[name] ? (
    <button
      type="button"
      class="applied"
      aria-label={`Remove the ${name} filter`}
      onClick={() => refine({ [name]: '' })}
    >
      {`${name}: ${text} ×`}
    </button>
  ) : null;

export function SearchField({ label, value = '' }: { label: string; value?: string }) {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<number>();
  // While it has the focus, what is being typed is ahead of the address.
  useEffect(() => {
    if (field.current && (field.current !== document.activeElement || !field.current.value))
      field.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const typed = () => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => refine({ q: field.current?.value, from: '' }), TYPING_PAUSE_MS);
  };
  return <input ref={field} id={SEARCH_FIELD} type="search" aria-label={label} placeholder={label} onInput={typed} />;
}

export const Pager = ({ route: { view, params }, next }: { route: Route; next?: number }) =>
  params.before || next ? (
    <nav class="pager" aria-label="Pages">
      {params.before && <a href={href(view, { ...params, before: '' })}>← Newest</a>}
      {next && <a href={href(view, { ...params, before: String(next) })}>Older →</a>}
    </nav>
  ) : null;

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

export function Ago({ ts }: { ts: string }) {
  const age = Date.now() - Date.parse(ts);
  const [unit, length] = UNITS.find(([, length]) => Math.abs(age) >= length) ?? [];
  return (
    <time dateTime={ts} title={dayAndTime(ts)}>
      {unit && length ? RELATIVE.format(-Math.trunc(age / length), unit) : 'just now'}
    </time>
  );
}

export const Heading = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <header class="heading">
    <h1>{title}</h1>
    <div class="filters">{children}</div>
  </header>
);

// Light or dark: the system's choice, until the reader makes one.
export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
}

function flip(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = (localStorage.getItem('theme') ?? system) === 'dark' ? 'light' : 'dark';
  if (other === system) localStorage.removeItem('theme');
  else localStorage.setItem('theme', other);
  applyTheme();
}

export const ThemeButton = () => (
  <button type="button" class="icon" aria-label="Switch between light and dark" title="Light or dark" onClick={flip}>
    <svg viewBox="0 0 20 20" aria-hidden="true">
      <circle cx="10" cy="10" r="7.25" fill="none" stroke="currentColor" stroke-width="1.5" />
      <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
    </svg>
  </button>
);
