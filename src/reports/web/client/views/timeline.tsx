import { useContext, useEffect, useMemo } from 'preact/hooks';
import type { Report } from '../../../review/report-model.js';
import { Action, anchorOf } from '../../parts/action.js';
import { Card, Empty, number } from '../../parts/basics.js';
import { Lanes, LanesLegend } from '../../parts/lanes.js';
import { type Moment, momentsOf } from '../../parts/moments.js';
import { Choice, SearchField } from '../controls.js';
import { href, type Params } from '../route.js';
import { StatusContext } from '../server.js';
import { DiffRow } from './diff.js';

const PAGE = 200;
const WHICH = [
  ['', 'All actions'],
  ['1', 'With findings'],
] as const;

function fits({ action, agent, mark }: Moment, params: Params): boolean {
  const text = `${action.tool} ${action.subject}`.toLowerCase();
  const words = params.q?.toLowerCase().split(/\s+/) ?? [];
  return (
    (!params.agent || agent.id === params.agent) &&
    (!params.flagged || mark !== 'ran') &&
    words.every((word) => text.includes(word))
  );
}

export function Timeline(props: { report: Report; params: Params; place: Params; selected?: string }) {
  const { report, params, place, selected } = props;
  const { team } = useContext(StatusContext);
  const moments = useMemo(() => momentsOf(report), [report]);
  const linkTo = (event: string) => href('session', { ...place, event });
  const fitting = moments.filter((moment) => fits(moment, params));
  // Unless a page or an earlier action was asked for, it shows the latest actions, and keeps up with new ones.
  const latest = Math.max(0, fitting.length - PAGE);
  const chosen = fitting.findIndex(({ action }) => action.eventId === selected);
  const around = chosen < 0 || chosen >= latest ? latest : chosen - PAGE / 2;
  const wanted = params.from === undefined ? around : Number.parseInt(params.from, 10);
  const from = Number.isNaN(wanted) ? latest : Math.max(0, Math.min(wanted, latest));
  const until = Math.min(from + PAGE, fitting.length);
  const pageAt = (start: number) =>
    href('session', { ...params, from: start >= latest ? 'latest' : String(Math.max(0, start)) });
  const session = { machine: place.machine, session: place.session };

  useEffect(() => {
    const row = selected ? document.getElementById(anchorOf(selected))?.closest('details') : undefined;
    row?.querySelector('summary')?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  const agents = [['', 'All agents'] as const, ...report.agents.map(({ id, label }) => [id, label] as const)];
  return (
    <Card title="Timeline" aside={<LanesLegend />}>
      <Lanes agents={report.agents} moments={moments} selected={selected} linkTo={linkTo} />
      <search class="filters inset">
        <SearchField label="Filter actions" value={params.q} />
        <Choice label="Agent" name="agent" params={params} choices={agents} />
        <Choice label="Which actions" name="flagged" params={params} choices={WHICH} />
      </search>
      {fitting.length === 0 && <Empty>{moments.length > 0 ? 'No action fits.' : 'No tool has been called.'}</Empty>}
      {fitting.slice(from, until).map((moment) => (
        <Action
          key={moment.action.eventId}
          moment={moment}
          project={report.session.project}
          selected={moment.action.eventId === selected}
          link={linkTo(moment.action.eventId)}
        >
          {moment.undo && !team && (
            <DiffRow
              of={{ ...session, call: moment.undo.undoId }}
              project={report.session.project}
              line="What it changed"
            />
          )}
        </Action>
      ))}
      {fitting.length > PAGE && (
        <nav class="pager inset" aria-label="Pages">
          {from > 0 && <a href={pageAt(from - PAGE)}>← Earlier</a>}
          <small>{`${number(from + 1)} to ${number(until)} of ${number(fitting.length)}`}</small>
          {until < fitting.length && <a href={pageAt(until)}>Later →</a>}
          {until < fitting.length && <a href={pageAt(latest)}>Latest</a>}
        </nav>
      )}
    </Card>
  );
}
