// A digest as a chat message. Logged text stays text: it cannot mention, link or start a line of its own.

import { counted, printable } from '../../../base/text.js';
import { redact } from '../../../core/secrets/redact.js';
import type { Alert, Digest } from './digest.js';

const MOST_LINES = 10;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const inert = (text: string): string =>
  text
    .replace(/[&<>]/g, (char) => ENTITIES[char] ?? char)
    .replaceAll('://', '[:]//')
    .replaceAll('](', '] (')
    .replace(/\B@(?=\w)/g, '@\u200b');

function lineOf({ severity, rule, outcome, count, evidence, project, session }: Alert): string {
  const where = [project?.split('/').at(-1), session && `session ${session.slice(0, 8)}`].filter(Boolean).join(', ');
  return `• ${severity}: ${rule}, ${outcome}${count > 1 ? ` ${count} times` : ''}${where && ` (${where})`}: ${evidence}`;
}

export function payloadOf(type: 'slack' | 'webhook', digest: Digest, machine: string, url: URL): object {
  // The agent may have printed the webhook's own address.
  const secrets = [url.href, url.pathname + url.search, url.pathname].filter((secret) => secret.length > 8);
  const safe = (text: string) =>
    printable(
      redact(
        secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), String(text)),
        300,
      ),
    );
  const alerts = digest.top(MOST_LINES).map((alert) => ({
    ...alert,
    rule: safe(alert.rule),
    evidence: safe(alert.evidence),
    session: printable(alert.session),
    project: alert.project && safe(alert.project),
  }));
  const omitted = alerts.reduce((rest, { count }) => rest - count, digest.total);
  const lines = [`Curfew on ${machine}: ${counted(digest.total, 'alert')}`, ...alerts.map(lineOf)];
  if (omitted > 0) lines.push(`… and ${omitted} more. See curfew list.`);
  const text = inert(lines.join('\n'));
  return type === 'slack'
    ? { text, mrkdwn: false, unfurl_links: false, unfurl_media: false }
    : { v: 1, machine, text, alerts, omitted };
}
