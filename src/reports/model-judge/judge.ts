// A model's second look at `off_task` findings. Its opinions annotate reports and never change a verdict.

import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { counted, printable } from '../../base/text.js';
import type { NewEvent } from '../../core/model/event.js';
import { redact } from '../../core/secrets/redact.js';
import { machineFacts } from '../../state/facts/index.js';
import { logPathIn } from '../../state/log/files.js';
import { record } from '../../state/log/write/record.js';
import { type PolicyRequest, resolvePolicy } from '../../state/policy/resolve.js';
import { findSession, latestSessionIn, readingLog } from '../review/sessions.js';
import { type Case, casesIn } from './cases.js';
import {
  type Answer,
  answersIn,
  BadReply,
  estimateTokens,
  type Model,
  promptFor,
  type Question,
  replyBudget,
} from './question.js';

export interface Selection {
  /** The start of a session's id. With neither this nor `all`, this project's latest. */
  readonly session?: string;
  readonly all?: boolean;
  readonly model: string;
  /** The most searches to ask about. */
  readonly max: number;
}

export interface Plan {
  /** One request each. */
  readonly cases: readonly Case[];
  readonly alreadyJudged: number;
  readonly deferred: number;
}

/** Keeps one reply well within what a model can write. */
const MAX_PER_REQUEST = 100;

const questionOf = ({ brief, searches }: Case): Question => ({
  brief,
  searches: searches.map(({ terms }) => terms),
});

export function planJudging({ session, all, model, max }: Selection, { env, config }: PolicyRequest): Plan {
  const stateDir = stateDirOf(env);
  return readingLog(logPathIn(stateDir), (reader) => {
    const { projectRoots } = machineFacts({ startDir: process.cwd(), env });
    const chosen = () => (session === undefined ? latestSessionIn(reader, projectRoots) : findSession(reader, session));
    const sessions = all ? (reader?.sessions() ?? []) : [chosen() ?? []].flat();
    const plan = { cases: [] as Case[], alreadyJudged: 0, deferred: 0 };
    let room = max;
    for (const { id, project } of sessions) {
      const { policy } = resolvePolicy({ env, config, startDir: project ?? undefined, refresh: false });
      const { open, judged } = casesIn(reader?.events(id) ?? [], policy, model);
      plan.alreadyJudged += judged;
      for (const one of open) {
        const searches = one.searches.slice(0, Math.min(room, MAX_PER_REQUEST));
        if (searches.length > 0) plan.cases.push({ ...one, searches });
        room -= searches.length;
        plan.deferred += one.searches.length - searches.length;
      }
    }
    return plan;
  });
}

export interface Judged {
  /** One for each of the case's searches; undefined where the model gave none. */
  readonly answers: readonly (Answer | undefined)[];
  readonly problem?: string;
}

/** Asks about one case and records the answers at once, so that a later failure wastes nothing that was paid for. */
export async function judgeCase(one: Case, ask: Model, model: string, env: Environment): Promise<Judged> {
  const question = questionOf(one);
  let answers: Judged['answers'];
  try {
    answers = answersIn(await ask(promptFor(question), replyBudget(question)), question);
  } catch (error) {
    if (error instanceof BadReply) return { answers: [], problem: error.message };
    throw error;
  }
  const events = one.searches.flatMap(({ eventIds }, at): NewEvent[] => {
    const answer = answers[at];
    return answer
      ? eventIds.map((about) => ({
          kind: 'judgement',
          session: one.session,
          agent: one.agent,
          about,
          model,
          ...answer,
        }))
      : [];
  });
  const unwritten = record(logPathIn(stateDirOf(env)), events);
  if (unwritten) throw new UserError(unwritten, 1);
  return {
    answers,
    problem: answers.includes(undefined) ? 'the reply leaves some searches without a valid answer' : undefined,
  };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0);

/** What the plan leaves out, if anything. */
export const leftOut = ({ alreadyJudged, deferred }: Plan): string[] => [
  ...(alreadyJudged > 0
    ? [`Already judged: ${counted(alreadyJudged, 'finding')}. \`curfew report\` shows the opinions.`]
    : []),
  ...(deferred > 0 ? [`Left for another run: ${counted(deferred, 'finding')} (see --max).`] : []),
];

export function renderEstimate({ cases }: Plan, model: string): string {
  const tokens = cases.map(questionOf).map(estimateTokens);
  const about = (side: 'input' | 'output'): string => sum(tokens.map((one) => one[side])).toLocaleString('en');
  const findings = counted(sum(cases.map(({ searches }) => searches.length)), 'finding');
  return [
    `Judging ${findings} would take ${counted(cases.length, 'request')} to ${printable(model)}: about ${about('input')} tokens in and ${about('output')} out.`,
    "Each request holds one agent's brief and search terms, as redacted in the log.",
    'Nothing was sent. Add --run to send them.',
  ].join('\n');
}

export function renderJudged({ session, label, searches }: Case, { answers }: Judged): string {
  const lines = searches.map(({ terms }, at) => {
    const answer = answers[at];
    const opinion = (answer?.opinion.replace('_', ' ') ?? 'no answer').padEnd(9);
    return `  ${opinion}  "${terms.slice(0, 120)}"${answer ? `: ${redact(answer.reason)}` : ''}`;
  });
  return [`${label}, session ${session.slice(0, 8)}`, ...lines].map(printable).join('\n');
}
