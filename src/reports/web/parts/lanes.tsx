// The timeline's picture: a lane for each agent. The list below it is the same thing for keyboards and screen readers.

import { clockTime } from '../../../base/dates.js';
import { counted } from '../../../base/text.js';
import { statusText } from '../../review/phrases.js';
import type { AgentReport } from '../../review/report-model.js';
import { MARKS, type Moment } from './moments.js';

const COLUMNS = 240;
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const SHAPES = {
  ran: 'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  flagged: 'M0-7 7.5 6h-15z',
  refused: 'M-6-6h12v12h-12z',
};

const percent = (place: number): string => `${(place * 100).toFixed(2)}%`;

/** Where marks would overlap, the most telling one stands for them, and is drawn on top. */
function thinned(moments: readonly Moment[], selected: string | undefined): Moment[] {
  const weight = ({ action, mark }: Moment) => (action.eventId === selected ? MARKS.length : MARKS.indexOf(mark));
  const lightestFirst = (a: Moment, b: Moment) => weight(a) - weight(b);
  const columns = new Map(
    moments.toSorted(lightestFirst).map((moment) => [Math.round(moment.place * COLUMNS), moment]),
  );
  return [...columns.values()].sort(lightestFirst);
}

interface LanesProps {
  readonly agents: readonly AgentReport[];
  readonly moments: readonly Moment[];
  readonly selected?: string;
  readonly linkTo: (eventId: string) => string;
}

function Lane({ agent, moments, selected, linkTo }: Omit<LanesProps, 'agents'> & { agent: AgentReport }) {
  const from = moments[0]?.place ?? 0;
  const to = moments.at(-1)?.place ?? 0;
  return (
    <div class="lane">
      <div class={`who depth-${Math.min(agent.depth, 3)}`} title={agent.brief}>
        <b>{agent.label}</b>
        <small>{counted(agent.actionCount, 'action')}</small>
      </div>
      <svg class="track" aria-hidden="true">
        <line class="rail" x1="0" x2="100%" y1="50%" y2="50%" />
        {moments.length > 0 && <line class="span" x1={percent(from)} x2={percent(to)} y1="50%" y2="50%" />}
        {thinned(moments, selected).map(({ action, mark, place }) => (
          <a key={action.eventId} href={linkTo(action.eventId)} tabindex={-1}>
            <svg x={percent(place)} y="50%">
              <title>{`${clockTime(action.ts)} ${action.tool} ${action.subject.slice(0, 120)}\n${statusText(action)}`}</title>
              <circle class={action.eventId === selected ? 'halo selected' : 'halo'} r="11" />
              <path class={`mark ${mark}`} d={SHAPES[mark]} />
            </svg>
          </a>
        ))}
      </svg>
    </div>
  );
}

export function Lanes({ agents, moments, ...rest }: LanesProps) {
  const ticks = new Set(TICKS.flatMap((tick) => moments.find(({ place }) => place >= tick) ?? []));
  return (
    <div class="lanes">
      {agents.map((agent) => (
        <Lane key={agent.id} agent={agent} moments={moments.filter((moment) => moment.agent === agent)} {...rest} />
      ))}
      <div class="lane axis">
        <span />
        <svg class="track" aria-hidden="true">
          {[...ticks].map(({ action, place }) => (
            <text key={action.eventId} x={percent(place)} y="14">
              {clockTime(action.ts)}
            </text>
          ))}
        </svg>
      </div>
    </div>
  );
}

export const LanesLegend = () => (
  <ul class="legend">
    {MARKS.map((mark) => (
      <li key={mark}>
        <svg viewBox="-8 -8 16 16" aria-hidden="true">
          <path class={`mark ${mark}`} d={SHAPES[mark]} />
        </svg>
        {{ ran: 'No finding', flagged: 'Finding', refused: 'Refused' }[mark]}
      </li>
    ))}
  </ul>
);
