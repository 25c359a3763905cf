// Starts the dashboard over the local log or a team's database.

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Environment } from '../../base/environment.js';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { logPathIn } from '../../state/log/files.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
import { accessFor, TOKEN_VARIABLE } from './access.js';
import { dashboardApp } from './app.js';
import { checkpointDiffer } from './pages/diffs.js';
import { localSource } from './sources/local.js';
import { PASSWORD_VARIABLE, teamSource } from './sources/team.js';

const USUAL_PORT = 7411;

export interface ServeOptions {
  readonly host: string;
  /** If absent, the usual port, or any when that is taken. */
  readonly port?: number;
  readonly allowHost: readonly string[];
  readonly db?: string;
  /** A policy file to use instead of the user's. */
  readonly config?: string;
  /** In hours. */
  readonly silentAfter: number;
}

export interface Serving {
  /** It holds the token, unless the user configured one: that is long-lived, and output often ends up in a log. */
  readonly link: string;
  readonly exposed: boolean;
  close(): Promise<void>;
}

export async function serve(options: ServeOptions, env: Environment): Promise<Serving> {
  const { host, port, db } = options;
  const access = accessFor(host, options.allowHost, env[TOKEN_VARIABLE]);
  const source =
    db === undefined
      ? localSource(logPathIn(stateDirOf(env)))
      : await teamSource(db, env[PASSWORD_VARIABLE], options.silentAfter);
  // A team's projects are on other machines, so their paths mean nothing here.
  const policyAt = (project: string | null) =>
    resolvePolicy({ startDir: (db === undefined && project) || undefined, env, config: options.config, refresh: false })
      .policy;

  const server = createServer();
  const close = async () => {
    server.close();
    server.closeAllConnections();
    await source.close();
  };
  try {
    const app = dashboardApp({
      source,
      access,
      policyAt,
      differ: db === undefined ? checkpointDiffer(env) : undefined,
    });
    server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    await listen(server, host, port);
  } catch (error) {
    await close();
    throw error;
  }
  const address = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
  const link = env[TOKEN_VARIABLE]?.trim() ? address : `${address}?token=${access.token}`;
  return { link, exposed: access.exposed, close };
}

async function listen(server: Server, host: string, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
  } catch (error) {
    const isTaken = codeOf(error) === 'EADDRINUSE';
    if (isTaken && port === undefined) return listen(server, host, 0);
    throw new UserError(
      isTaken
        ? `Port ${port} is in use. Choose another with --port, or leave --port out.`
        : `Cannot listen on ${host}: ${messageOf(error)}. Check --host and --port.`,
    );
  }
}
