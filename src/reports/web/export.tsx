// `report --format html`: one file with no script and nothing to load. It holds the report, and so never a diff.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { renderToString } from 'preact-render-to-string';
import { bundlePath } from '../../base/bundles.js';
import type { Format, Report, ReportAction, View } from '../review/report-model.js';
import { Action, anchorOf } from './parts/action.js';
import { Card, Logo, number } from './parts/basics.js';
import { SessionFindings } from './parts/finding.js';
import { Lanes, LanesLegend } from './parts/lanes.js';
import { momentsOf } from './parts/moments.js';
import { Resources } from './parts/resources.js';
import { Briefs, SessionSummary } from './parts/summary.js';
import { Files, Hosts, Undoable } from './parts/traces.js';
import { showControlCharacters } from './parts/visible-text.js';

const linkTo = (eventId: string): string => `#${anchorOf(eventId)}`;

/** A browser could not open a page of all that a very long session did. */
const MAX_ACTIONS = 2000;

/** Each agent's share of the latest actions, and of the latest that have a finding. */
function withActions(report: Report, view: View): Report {
  const most = Math.ceil(MAX_ACTIONS / report.agents.length);
  const isLong = report.totals.actions > MAX_ACTIONS;
  const agents = report.agents.map((agent) => {
    const [plain, flagged]: [ReportAction[], ReportAction[]] = [[], []];
    for (const action of view.actionsOf?.(agent.id) ?? agent.actions) {
      const kept = action.findings.length > 0 ? flagged : plain;
      if (kept.push(action) > most && isLong) kept.shift();
    }
    return { ...agent, actions: [...plain, ...flagged] };
  });
  return { ...report, agents };
}

export const htmlReport: Format = (report, view) => [page(withActions(report, view))];

function page(report: Report): string {
  showControlCharacters();
  const style = readFileSync(bundlePath('web/app.css'), 'utf8');
  const hash = createHash('sha256').update(style).digest('base64');
  const moments = momentsOf(report);
  const omitted = report.agents.reduce((sum, { actionCount, actions }) => sum + actionCount - actions.length, 0);
  return `<!doctype html>\n${renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content={`default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`}
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`Curfew report: ${report.session.id}`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <header class="top">
          <span class="brand">
            <Logo /> Curfew report
          </span>
          <small>{`Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`}</small>
        </header>
        <main>
          <SessionSummary report={report} />
          <SessionFindings report={report} linkTo={({ eventId }) => linkTo(eventId)} />
          <Card title="Timeline" aside={<LanesLegend />}>
            <Lanes agents={report.agents} moments={moments} linkTo={linkTo} />
            {omitted > 0 && (
              <p class="prose">{`${number(omitted)} earlier actions are left out. --format json has them all.`}</p>
            )}
            {moments.map((moment) => (
              <Action key={moment.action.eventId} moment={moment} project={report.session.project} />
            ))}
          </Card>
          <Briefs report={report} />
          <Files report={report} />
          <Undoable report={report} />
          <Hosts report={report} />
          {report.peaks && <Resources report={report} />}
        </main>
      </body>
    </html>,
  )}`;
}
