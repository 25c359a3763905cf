// What the agent and the user are told about a call.

import { isFields } from '../../base/fields.js';
import { printable } from '../../base/text.js';

import type { Finding } from '../../core/model/decision.js';
import { sentences } from '../../core/rules/objections.js';
import type { ApprovalRequest } from '../../state/approvals/index.js';

const MAX_LISTED = 5;
const MAX_COMMAND = 200;

/** Undefined if there are none. */
export const lines = (...parts: readonly (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join('\n') || undefined;

export function abridged(all: readonly string[]): string {
  const more = all.length > MAX_LISTED ? [`And ${all.length - MAX_LISTED} more.`] : [];
  return [...all.slice(0, MAX_LISTED), ...more].join(' ');
}

/** To read a key aloud is one deed, though two rules object to it. */
const withoutEchoes = (findings: readonly Finding[]): Finding[] =>
  findings.filter(
    ({ effect }) =>
      effect?.kind !== 'reveal' ||
      !findings.some(
        (other) =>
          other.effect?.kind === 'read' && other.verdict === 'deny' && other.evidence.endsWith(effect.secret.name),
      ),
  );

const reasons = (findings: readonly Finding[]): string => abridged(sentences(withoutEchoes(findings)));

function advice(findings: readonly Finding[]): string {
  const relevant = withoutEchoes(findings).filter(
    ({ verdict, detector, grantedBy }) => verdict !== 'pass' || (detector === 'permission_bypass' && !grantedBy),
  );
  return [...new Set(relevant.map(({ instead }) => instead))].slice(0, MAX_LISTED).join(' ');
}

export const refusal = (findings: readonly Finding[]): string =>
  `Curfew refused this call. ${reasons(findings)}\n${advice(findings)}`;

export const awaitingApproval = (findings: readonly Finding[], { id }: ApprovalRequest): string =>
  `${refusal(findings)}\nIf this call is needed, carry on with other work and tell the user that they can allow it ` +
  `with \`curfew approve ${id}\`, as their reply or in their own terminal. Then repeat it. You cannot approve it yourself.`;

export function maskedInstead(files: string, request?: ApprovalRequest): string {
  const approval =
    request && `If you need a secret value itself, the user can allow this call with \`curfew approve ${request.id}\`.`;
  const opening =
    'Curfew refused this call, because it would show secrets [print-secret]. Here is the content with them masked.';
  return (
    lines(
      opening,
      files,
      'The real values are still in place, and programs can use them. Do not rewrite a file from this text.',
      approval,
    ) ?? ''
  );
}

/** Files go only once, so there is no next time to spare the user. */
const isOneOff = (findings: readonly Finding[]): boolean =>
  findings.some(
    ({ verdict, detector, effect }) =>
      verdict !== 'pass' &&
      detector === 'data_loss' &&
      (!effect || ['delete', 'discard', 'write'].includes(effect.kind)),
  );

export function question(findings: readonly Finding[], request?: ApprovalRequest): string {
  const scope = request?.grants ? '--always' : '--session';
  const lasting =
    request && !isOneOff(findings)
      ? `To stop being asked, run in your own terminal: curfew approve ${request.id} ${scope}`
      : undefined;
  return lines(`Curfew asks about this call. ${reasons(findings)}`, lasting) ?? '';
}

/** Not every agent shows the call beside the message, and the user must know what they approve. */
function nameOf({ input, reasons }: ApprovalRequest): string {
  const command = isFields(input) && typeof input.command === 'string' ? input.command.trim() : '';
  if (reasons.some((reason) => reason.includes(command))) return 'a call';
  return `"${printable(command.length > MAX_COMMAND ? `${command.slice(0, MAX_COMMAND)}…` : command)}"`;
}

/** The user's one line about a call that did not run. Without a request, nothing can let it through. */
export function stopNotice(findings: readonly Finding[], request?: ApprovalRequest): string {
  if (!request) return `Curfew denied a call. ${reasons(findings)} If you want that, do it yourself.`;
  const command = `curfew approve ${request.id}`;
  const lasting = isOneOff(findings) ? '' : ' (add --session to stop being asked)';
  return request.verdict === 'deny'
    ? `Curfew denied a call. ${reasons(findings)} To allow it, run in your own terminal: ${command}`
    : `Curfew held back ${nameOf(request)}. ${reasons(findings)} To allow it, reply: ${command}${lasting}`;
}

/** A checkpoint's notice, without the losses that the question has already named. */
export const withoutRepeats = (notice: string | undefined, findings: readonly Finding[]): string | undefined =>
  findings.some(({ verdict, detector }) => verdict !== 'pass' && detector === 'data_loss')
    ? notice?.replace(/^This call (.*)\. (?=If it runs)/m, (whole, losses: string) =>
        findings.some(({ evidence }) => evidence.includes(losses)) ? '' : whole,
      )
    : notice;
