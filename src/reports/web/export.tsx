// `report --format html`: one file with no script and nothing to load. It holds the report, and so never a diff.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { renderToString } from 'preact-render-to-string';
import { bundlePath } from '../../base/bundles.js';
import type { Report } from '../review/report-model.js';
import { Action, anchorOf } from './parts/action.js';
import { Card, Logo } from './parts/basics.js';
import { SessionFindings } from './parts/finding.js';
import { Lanes, LanesLegend } from './parts/lanes.js';
import { momentsOf } from './parts/moments.js';
import { Resources } from './parts/resources.js';
import { Briefs, SessionSummary } from './parts/summary.js';
import { Files, Hosts, Undoable } from './parts/traces.js';
import { showControlCharacters } from './parts/visible-text.js';

const linkTo = (eventId: string): string => `#${anchorOf(eventId)}`;

export function htmlReport(report: Report): string {
  showControlCharacters();
  const style = readFileSync(bundlePath('web/app.css'), 'utf8');
  const hash = createHash('sha256').update(style).digest('base64');
  const moments = momentsOf(report);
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
          <SessionFindings report={report} linkTo={linkTo} />
          <Card title="Timeline" aside={<LanesLegend />}>
            <Lanes agents={report.agents} moments={moments} linkTo={linkTo} />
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
