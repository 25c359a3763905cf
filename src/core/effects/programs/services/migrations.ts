// ORMs and migration tools. Applying migrations is ordinary work; starting over, or undoing all of them, loses the rows.
import { parseOptions } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';
import { eachTask, type Handler, only } from './service.js';
import { takesSql } from './sql-clients.js';

/** Rails and Mix keep a database of their own for tests, which every run rebuilds. */
const outsideTests =
  (variable: string, program: Program): Program =>
  (call: Invocation) => {
    if (call.env(variable) !== 'test' && !call.args.includes(`${variable}=test`)) program(call);
  };

/** A framework's console, given its code by an option or on its input. */
const runsCode =
  (language: string, ...options: string[]): Handler =>
  (call, command) =>
    call.run([language], { stdin: command.values(...options)[0] ?? call.stdin ?? '' });

/** `rails runner` takes code or a file, where its other subcommands are tasks. */
const withRunner =
  (program: Program): Program =>
  (call) => {
    const { operands, value } = parseOptions(call.args, 'e|environment=');
    const [subcommand = '', code = '-'] = operands;
    if (!/^(runner|r)$/.test(subcommand)) program(call);
    else if (value('environment') !== 'test') call.run(/\.rb$|^-$/.test(code) ? ['ruby', code] : ['ruby', '-e', code]);
  };

const rails = only({
  database: `db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*|db:structure:load,
    db:seed:replant|db:setup|db:fixtures:load`,
  reveals: 'credentials:show',
  publish: 'release',
  dryRun: 'n T D',
});

const mix = only({
  database: 'ecto.drop|ecto.reset|ash.reset|ash_postgres.drop, ecto.rollback --all, do ecto.drop*|ecto.reset*',
  publish: 'hex.publish|hex.retire',
});

export const migrations: ProgramTable = {
  prisma: only({
    database: 'migrate reset, db push --force-reset|--accept-data-loss',
    special: { 'db execute': takesSql },
  }),
  'drizzle-kit': only({ database: 'push|push:* --force' }),
  'sequelize sequelize-cli': only({ database: 'db:drop|db:migrate:undo:all|db:seed:undo:all' }),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': only({
    database: 'schema:drop',
    special: { query: takesSql },
  }),
  knex: only({ database: 'migrate:rollback --all' }),
  'mikro-orm': only({ database: 'schema:drop|schema:fresh --run|-r, migration:fresh' }),
  'artisan ace payload': only({
    database:
      'migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate',
    storage: 'queue:clear|queue:flush|horizon:clear',
    dryRun: 'pretend',
  }),
  sail: (call) => call.run(call.args[0] === 'artisan' ? call.args : ['docker', 'compose', ...call.args]),
  console: only({
    database: 'doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d --force|-f, doctrine:fixtures:load|d:f:l',
    harmless: 'doctrine:fixtures:load|d:f:l --append',
    special: { 'doctrine:query:sql|dbal:run-sql': takesSql },
  }),
  'manage.py django-admin django': only({
    database: 'flush|reset_db|reset_schema, migrate * zero',
    special: { dbshell: takesSql, 'shell|shell_plus': runsCode('python', 'command', 'c') },
    dryRun: 'plan fake',
  }),
  alembic: only({ database: 'downgrade base', dryRun: 'sql' }),
  flask: only({ database: 'db downgrade base', dryRun: 'sql' }),
  'rails rake': outsideTests('RAILS_ENV', withRunner(eachTask(rails))),
  mix: outsideTests('MIX_ENV', mix),
  dotnet: only({ database: 'ef database drop, ef database update 0', publish: 'nuget push|delete' }),
  'dotnet-ef': only({ database: 'database drop, database update 0' }),
  flyway: only({ database: 'clean' }),
  liquibase: only({ database: 'dropAll|drop-all' }),
  'diesel sqlx': only({ database: 'database|db drop|reset, migration revert|redo --all' }),
  'sea-orm-cli': only({ database: 'migrate fresh|refresh|reset' }),
  'dbmate migrate db-migrate soda': only({ database: 'drop|reset|db:drop, down -all' }),
  goose: only({ database: 'reset, * * reset, down-to 0, * * down-to 0' }),
  wp: only({ database: 'db drop|reset|clean, site empty|delete', special: { 'db query': takesSql } }),
  drush: only({
    database: 'sql-drop|sql:drop|sql-sync|sql:sync|site-install|site:install|si',
    special: { 'sql-query|sql:query|sqlq': takesSql },
  }),
  dbt: only({ database: 'run|build|seed --full-refresh' }),
  airflow: only({ database: 'db reset|clean|drop-archived, dags delete', secret: 'connections|variables delete' }),
};
