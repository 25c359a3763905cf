// The routes. Each is a GET that reads; the page itself holds no data.
import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import * as v from 'valibot';
import { bundlePath } from '../../base/bundles.js';
import { messageOf } from '../../base/errors.js';
import { SEVERITIES } from '../../core/model/decision.js';
import type { Policy } from '../../core/model/policy.js';
import { type Access, isToken, refusalOf } from './access.js';
import { activityOf, RANGES, startOf } from './pages/activity.js';
import { type Differ, NO_DIFFS } from './pages/diffs.js';
import { findingList, sessionList } from './pages/lists.js';
import { overviewOf } from './pages/overview.js';
import { eventsAfter, ReviewCache, Reviews } from './pages/reviews.js';
import { eventPage } from './pages/search.js';
import { sessionPage } from './pages/session.js';
import type { Source } from './sources/source.js';

export interface Dashboard {
  readonly source: Source;
  readonly access: Access;
  readonly policyAt: (project: string | null) => Policy;
  /** Absent for a team, whose checkpoints stay on their machines. */
  readonly differ?: Differ;
}

const ASSETS = { 'app.js': 'text/javascript', 'app.css': 'text/css', 'icon.svg': 'image/svg+xml' };
const asset = (name: string): string => readFileSync(bundlePath(`web/${name}`), 'utf8');

const NONE = ["'none'"];
const SELF = ["'self'"];
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: 'DENY',
  strictTransportSecurity: false,
});

const text = v.pipe(v.string(), v.maxLength(4096, 'is too long'), v.excludes('\0', 'holds a null character'));
const position = v.pipe(v.string(), v.regex(/^\d{1,15}$/, 'must be a whole number'), v.transform(Number));
const flag = v.pipe(
  v.literal('1', 'must be 1'),
  v.transform(() => true),
);
const oneOf = <const Value extends string>(values: readonly Value[]) =>
  v.picklist(values, `must be one of ${values.join(', ')}`);

/** One vocabulary for every route, and for the page's own links. */
const QUERY = v.partial(
  v.object({
    machine: text,
    session: text,
    project: text,
    rule: text,
    path: text,
    q: text,
    before: position,
    at: position,
    call: text,
    turn: text,
    show: oneOf(['attention', 'waiting', 'stopped']),
    flagged: flag,
    verdict: oneOf(['pass', 'ask', 'deny']),
    severity: oneOf(SEVERITIES),
    range: oneOf(Object.keys(RANGES) as (keyof typeof RANGES)[]),
  }),
);
type Query = v.InferOutput<typeof QUERY>;

function parseQuery(given: Record<string, string>): Query {
  const parsed = v.safeParse(QUERY, given);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new HTTPException(400, { message: `In this link, "${v.getDotPath(issue)}" ${issue.message}.` });
}

function answers({ source, policyAt, differ }: Dashboard): Record<string, (query: Query) => Promise<object>> {
  const cache = new ReviewCache();
  const reviews = () => new Reviews(source, cache, policyAt);
  const entryOf = async ({ machine = '', session = '' }: Query) => {
    const entry = await source.session({ machine, id: session });
    if (!entry) throw new HTTPException(404, { message: 'There is no such session. It may have been pruned.' });
    return entry;
  };
  return {
    status: () => source.status(),
    overview: ({ range = '7d', machine }) => overviewOf(reviews(), range, machine),
    activity: ({ range = '7d', machine }) => activityOf(source, range, machine),
    sessions: ({ range, ...query }) => sessionList(reviews(), { ...query, since: range && startOf(range) }),
    events: ({ q, ...query }) => eventPage(source, { ...query, text: q }),
    findings: ({ q, ...query }) => findingList(reviews(), { ...query, text: q }),
    session: async (query) => sessionPage(reviews(), await entryOf(query), query.at),
    async diffs(query) {
      const entry = await entryOf(query);
      const { call, turn, path } = query;
      const events = eventsAfter(source, entry, 0);
      return differ?.({ entry, events, policy: policyAt(entry.project), call, turn, path }) ?? NO_DIFFS;
    },
  };
}

export function dashboardApp(dashboard: Dashboard): Hono {
  const { access } = dashboard;
  const app = new Hono();
  app.use(HEADERS, async (c, next) => {
    c.header('Cache-Control', 'no-store');
    const refusal = refusalOf(access, {
      method: c.req.method,
      host: c.req.header('Host'),
      origin: c.req.header('Origin'),
    });
    if (refusal?.status === 405) c.header('Allow', 'GET, HEAD');
    return refusal ? c.text(refusal.message, refusal.status) : next();
  });

  // The refusal is the same empty page, which carries on if this browser has been given the token before.
  // A cookie would do that too, but browsers send it to every port, an agent's own servers included.
  const page = asset('index.html');
  app.get('/', (c) => c.html(page, isToken(access, c.req.query('token')) ? 200 : 401));
  for (const [name, type] of Object.entries(ASSETS)) {
    const body = asset(name);
    app.get(`/${name}`, (c) => c.body(body, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }

  app.use(async (c, next) => {
    if (isToken(access, c.req.header('Authorization')?.replace(/^Bearer /, ''))) return next();
    return c.text('Open the link that `curfew serve` printed.', 401, { 'WWW-Authenticate': 'Bearer' });
  });
  for (const [name, answer] of Object.entries(answers(dashboard)))
    app.get(`/api/${name}`, async (c) => c.json(await answer(parseQuery(c.req.query()))));
  app.onError((error, c) => c.text(messageOf(error), error instanceof HTTPException ? error.status : 500));
  return app;
}
