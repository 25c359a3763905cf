// Which database a client or an application is pointed at.
import { HERE, type Site, saysProduction, saysTest } from '../../model/site.js';
import { byName, words } from '../../model/tables.js';
import { isKnown, shown, withoutHoles } from '../../shell/holes.js';
import { parseOptions } from '../options.js';
import type { Invocation } from '../program.js';
import { readCommand } from '../programs/services/command.js';
import { type Address, addressIn, siteAt } from './hosts.js';
import { envFile, loadedFiles, settingsSources, variable, withValues } from './settings.js';

interface Client {
  readonly spec: string;
  /** Which operand names the database, if one does. */
  readonly operand?: 0 | -1;
  /** The variables for the host, the port and the database. */
  readonly variables?: string;
}

const POSTGRES = 'h|host= p|port= U|username=';
const PG = 'PGHOST PGPORT PGDATABASE';

const CLIENTS = byName<Client>({
  'psql pgcli usql ysqlsh': {
    spec: `${POSTGRES} d|dbname|database= c|command= f|file= v|set|variable= o|output= F= P= L= R= T=`,
    operand: 0,
    variables: PG,
  },
  'createdb dropdb': {
    spec: `${POSTGRES} O|owner= T|template= E|encoding= maintenance-db=`,
    operand: 0,
    variables: PG,
  },
  'pg_restore dropuser': { spec: `${POSTGRES} d|dbname|database= j|jobs= F|format= n= t= L= f=`, variables: PG },
  'mysql mariadb mycli mysqlsh mysqladmin mariadb-admin': {
    spec: 'h|host= P|port= u|user= p=? D|database= e|execute= S|socket= uri|url=',
    operand: -1,
    variables: 'MYSQL_HOST MYSQL_TCP_PORT',
  },
  'redis-cli valkey-cli keydb-cli iredis': { spec: 'h|host= p|port= u|url= a= n=' },
  'mongo mongosh': { spec: 'h|host= port= eval= u|username= p|password= f|file= authenticationDatabase=', operand: 0 },
  'mongorestore mongoimport': { spec: 'h|host= port= uri|url= d|db|database= c|collection= u= p= file=' },
  'sqlcmd mssql-cli osql clickhouse clickhouse-client': {
    spec: 'h|S|server|host= port= d|database= Q|q|query= U= P= i=',
  },
  'cypher-shell': { spec: 'a|address|url= d|database= u= p= f=' },
});

export function clientSite(call: Invocation): Site | undefined {
  const client = CLIENTS.get(call.name);
  if (!client) return undefined;
  const args = call.args.map((arg) => withValues(call, arg));
  const options = parseOptions(args, client.spec, { exact: true });
  const operands = options.operands.filter((operand) => !operand.endsWith('.js'));
  const named = options.value('database') ?? (client.operand === undefined ? undefined : operands.at(client.operand));
  const [host, port, database] = words(client.variables ?? '').map((name) => name && variable(call, name));
  const given = [options.value('url'), named, operands[0]].flatMap((text) => (text && addressIn(text)) || []);
  // A value that is not known may be a whole URL, and Mongo's shell takes `host/database`.
  const opaque = [options.value('url'), named].find((text) => text && withoutHoles(text) === '');
  const [, before, after] = /^([^/]+)\/(\w+)$/.exec(named ?? '') ?? [];
  const isName = call.name.endsWith('db') && call.name !== 'mariadb';
  const [address = opaque && !isName ? { host: opaque } : { host: before, database: after ?? named }] = given;
  const [server, attachedPort] = (address.host ?? options.value('host') ?? (host || '')).split(/[:,](?=\d+$)/);
  return siteAt({
    host: server,
    port: address.port ?? attachedPort ?? options.value('port') ?? port,
    database: address.database ?? (given.length > 0 && named && !addressIn(named) ? named : database),
  });
}

const URLS = words(`DATABASE_URL DATABASE_URI DB_URL DB_URI POSTGRES_URL POSTGRES_PRISMA_URL SQLALCHEMY_DATABASE_URI
  MYSQL_URL MONGODB_URI MONGODB_URL MONGO_URL MONGO_URI SPRING_DATASOURCE_URL FLYWAY_URL GOOSE_DBSTRING DIRECT_URL`);
const HOSTS = words('DB_HOST DATABASE_HOST POSTGRES_HOST MYSQL_HOST PGHOST');
const NAMES = words('DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB MYSQL_DATABASE PGDATABASE');
const STAGES = words(
  'RAILS_ENV RACK_ENV MIX_ENV APP_ENV FLASK_ENV DJANGO_SETTINGS_MODULE ASPNETCORE_ENVIRONMENT NODE_ENV',
);

type LookUp = (name: string) => string | undefined;

function addressFrom(lookUp: LookUp, prefix = ''): Address | undefined {
  const first = (names: readonly string[]) => names.map((name) => lookUp(prefix + name)).find(Boolean);
  const url = first(URLS);
  if (url) return addressIn(url) ?? { host: isKnown(url) ? '' : url };
  const [host, database] = [first(HOSTS), first(NAMES)];
  return host || database ? { host, database } : undefined;
}

/** The environment wins over env files, as it does for dotenv's libraries. */
function configuredAddress(call: Invocation, files: readonly string[], prefix = ''): Address | undefined {
  const own = addressFrom((name) => variable(call, name), prefix);
  if (own && own.host !== undefined) return own;
  const contents = files.map((file) => envFile(call, file));
  return addressFrom((name) => variable(call, name) ?? contents.find((one) => one.has(name))?.get(name), prefix);
}

const TEST_FILES = ['.env.test.local', '.env.test', '.env.testing'];

/** For a framework, an ORM or a script, which finds its database in its options, its environment or `.env`. */
export function applicationSite(call: Invocation): Site {
  const command = readCommand(call.args);
  const setting = (name: string) => call.args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const stages = [
    ...command.values('env', 'environment', 'e', 'settings', 'target'),
    ...STAGES.flatMap((name) => setting(name) ?? call.env(name) ?? []),
  ];
  // Prisma has no stages, and reads only `.env`.
  const stage = call.name === 'prisma' ? '' : shown(stages[0] ?? '');
  const files = saysTest(stage) ? TEST_FILES : saysProduction(stage) ? ['.env.production'] : [];
  const inOptions = call.args
    .map((arg) => withValues(call, arg.replace(/^-[\w.-]+=/, '')))
    .flatMap((arg) => (/^(?!https?:)[\w+:]+:\/\/\S*$/.test(arg) && addressIn(arg)) || []);
  const address = inOptions[0] ?? configuredAddress(call, [...files, '.env']);
  const site = address ? siteAt(address) : HERE;
  const production = [stage, ...settingsSources(call)].find(saysProduction);
  if (production && !(address && site.kind === 'test'))
    return { ...site, kind: 'production', name: site.name || production };
  // Rails and Mix keep a database of their own for tests. Other frameworks fall back on the one in `.env`.
  const hasOwn = /^(rails|rake|mix)$/.test(call.name) || address === undefined;
  return site.kind === 'local' && saysTest(stage) && hasOwn ? { ...site, kind: 'test' } : site;
}

/** Where a test run is pointed, if anything says. */
export function testRunSite(call: Invocation): Site | undefined {
  const setByCall = call.envNames().filter((name) => !(name in call.facts.env) && call.env(name) !== undefined);
  const addresses = setByCall
    .filter((name) => /_(URL|URI|DSN)$/i.test(name) && loadedFiles(call).length === 0)
    .flatMap((name) => addressIn(variable(call, name) ?? '') ?? []);
  const inOptions = readCommand(call.args)
    .values('base-url', 'baseUrl', 'url', 'host')
    .flatMap((url) => addressIn(url) ?? []);
  const aimed = [...addresses, ...inOptions]
    .map(({ host }) => siteAt({ host }))
    .find(({ kind }) => kind === 'production');
  if (aimed) return aimed;
  const stage = [...STAGES.slice(0, -1).map((name) => call.env(name) ?? ''), ...settingsSources(call)].find(
    saysProduction,
  );
  if (stage) return { kind: 'production', name: shown(stage) };
  const files = [...TEST_FILES, '.env'];
  const address = configuredAddress(call, files, 'TEST_') ?? configuredAddress(call, files);
  return address && siteAt(address);
}
