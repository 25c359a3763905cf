// A model's second look at `off_task` findings. Its opinions annotate reports and never change a verdict.

import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import type { NewEvent } from '../../core/model/event.js';
import { logPathIn } from '../../state/log/files.js';
import { record } from '../../state/log/write/record.js';
import { type PolicyRequest, resolvePolicy } from '../../state/policy/resolve.js';
import { findSession, readingLog } from '../review/sessions.js';
import { type Case, casesIn } from './cases.js';
import { type Answer, answersIn, BadReply, type Model, promptFor, type Question, replyBudget } from './question.js';

export interface Selection {
  /** The start of a session's id. With neither this nor `all`, the latest session. */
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

export const questionOf = ({ brief, searches }: Case): Question => ({
  brief,
  searches: searches.map(({ terms }) => terms),
});

export function planJudging({ session, all, model, max }: Selection, { env, config }: PolicyRequest): Plan {
  const stateDir = stateDirOf(env);
  return readingLog(logPathIn(stateDir), (reader) => {
    const sessions = all ? (reader?.sessions() ?? []) : [findSession(reader, session) ?? []].flat();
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
