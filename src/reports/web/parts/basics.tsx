// Small pieces. Nothing in this folder has state, so the live page and the exported file draw with the same code.
import type { ComponentChildren } from 'preact';
import type { Severity } from '../../../core/model/decision.js';
import { type Note, statusText } from '../../review/phrases.js';
import type { Report, ReportAction } from '../../review/report-model.js';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'note';

const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'bad',
  high: 'warn',
  low: 'plain',
  review: 'note',
  info: 'plain',
};

export const LEVEL_TONES: Record<Report['level'], Tone> = {
  clean: 'good',
  minor: 'plain',
  held: 'note',
  attention: 'bad',
};

export const number = (value: number): string => value.toLocaleString('en');

export const lastName = (path: string | null | undefined): string => path?.split('/').findLast(Boolean) ?? '';

export const Badge = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

export const SeverityBadge = ({ severity }: { severity: Severity }) => (
  <Badge tone={SEVERITY_TONES[severity]}>{severity}</Badge>
);

const STATUS_TONES: Partial<Record<ReportAction['status'], Tone>> = {
  refused: 'note',
  rejected: 'note',
  declined: 'note',
  asked: 'warn',
};

export const StatusLabel = ({ action }: { action: Pick<ReportAction, 'status' | 'outcome' | 'rejectedBy'> }) => (
  <span class={`fate ${action.outcome === 'observed' ? 'warn' : (STATUS_TONES[action.status] ?? 'plain')}`}>
    {statusText(action)}
  </span>
);

export const Card = (props: { title?: string; aside?: ComponentChildren; children: ComponentChildren }) => (
  <section class="card">
    {props.title && (
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
    )}
    {props.children}
  </section>
);

/** Curfew's own sentences, which mark code with backticks. Logged text is never drawn with this. */
export const Prose = ({ text = '' }: { text?: string }) => (
  <>{text.split(/`([^`]+)`/).map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece))}</>
);

/** One click selects it. */
export const Command = ({ text }: { text: string }) => <code class="chip">{text}</code>;

export const NoteText = ({ note: { text, command } }: { note: Note }) => (
  <>
    {command ? `${text}: ` : text}
    {command && <Command text={command} />}
  </>
);

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export const Stat = ({ label, value, tone = 'plain' }: { label: string; value: ComponentChildren; tone?: Tone }) => (
  <div class={`stat ${tone}`}>
    <dt>{label}</dt>
    <dd>{value}</dd>
  </div>
);

export const Logo = () => (
  <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
    <path d="M20.5 14.7A9 9 0 1 1 9.3 3.5a7.5 7.5 0 0 0 11.2 11.2Z" />
  </svg>
);
