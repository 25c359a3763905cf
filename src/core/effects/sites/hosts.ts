import { isThisMachine } from '../../../base/addresses.js';
import { HERE, type Site, saysProduction, saysTest } from '../../model/site.js';
import { isKnown, shown } from '../../shell/holes.js';

/** Sockets, names that lead to this machine by convention, and the usual names of services in a Compose file. */
const LOCAL_NAME =
  /^(|\/.*|\.|\(local\)|.*\.localhost|host\.docker\.internal|db|database|postgres(ql)?|mysql|mariadb|redis|mongo(db)?)$/i;
const URL_PARTS = /^(?:jdbc:)?[a-z][\w+.-]*:\/\/(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:,;]*)(?::(\d+))?[^/?#]*\/?([^?#;]*)/i;

export interface Address {
  readonly host?: string;
  readonly port?: string;
  readonly database?: string;
}

export const isLocalHost = (host: string): boolean =>
  LOCAL_NAME.test(host) || isThisMachine(host.replace(/^\[|\]$/g, ''));

/** Reads a URL, or PostgreSQL's `host=… dbname=…`. */
export function addressIn(text: string): Address | undefined {
  if (/^(file|sqlite[\w+]*):/.test(text)) return { host: '', database: text.replace(/^.*[:/]/, '') };
  const field = (name: string): string | undefined => new RegExp(`(?:^|[ ?&;])${name}=([^ &;]+)`, 'i').exec(text)?.[1];
  const [url, host, port, database] = URL_PARTS.exec(text) ?? [];
  if (url) return { host: host || field('host') || '', port, database: database || undefined };
  const named = { host: field('(?:host|server|service)'), port: field('port'), database: field('(?:dbname|database)') };
  return named.host || named.database ? named : undefined;
}

export function siteAt({ host = '', port, database }: Address): Site {
  const isLocal = isLocalHost(host);
  const kind = saysProduction(shown(host)) ? 'production' : 'elsewhere';
  const server: Site = isLocal ? { ...HERE, holder: port && `port ${port}` } : { kind, name: shown(host) };
  return database ? inDatabase(server, database) : server;
}

/** The same server, with another of its databases in use, or none. */
export function inDatabase(site: Site, database: string | undefined): Site {
  const server: Site = { ...site, kind: site.kind === 'test' ? 'local' : site.kind, within: undefined };
  if (database === undefined) return server;
  const name = shown(database);
  const isTest = server.kind === 'local' && saysTest(name) && (isKnown(database) || !/^\$\(/.test(name));
  return {
    ...server,
    kind: isTest ? 'test' : saysProduction(name) ? 'production' : server.kind,
    within: `database ${name}`,
  };
}
