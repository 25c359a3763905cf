// ORMs and migration tools. Applying migrations is ordinary work; starting over, or undoing all of them, loses the rows.
import { parseOptions } from '../../options.js';
import type { Program, ProgramTable } from '../../program.js';
import { eachTask, type Handler, only } from './service.js';
import { takesSql } from './sql-clients.js';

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
    else if ((value('environment') ?? call.env('RAILS_ENV')) !== 'test') {
      const env = { RAILS_ENV: value('environment') ?? call.env('RAILS_ENV') };
      call.run(/\.rb$|^-$/.test(code) ? ['ruby', code] : ['ruby', '-e', code], { env });
    }
  };

const rails = only({
  database: `db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load*|db:structure:load,
    db:seed:replant|db:setup|db:fixtures:load`,
  develops: 'db:rollback*|db:migrate:down*|db:migrate:redo*|db:test:prepare',
  changes: 'db:migrate|db:migrate:up|db:seed|db:prepare',
  reveals: 'credentials:show',
  publish: 'release',
  dryRun: 'n T D',
});

const mix = only({
  database: 'ecto.drop|ecto.reset|ash.reset|ash_postgres.drop, ecto.rollback --all, do ecto.drop*|ecto.reset*',
  develops: 'ecto.rollback',
  changes: 'ecto.migrate',
  publish: 'hex.publish|hex.retire',
});

export const migrations: ProgramTable = {
  prisma: only({
    database: 'migrate reset, db push --force-reset|--accept-data-loss',
    // A shadow database is emptied before it is used.
    develops: 'migrate dev, db push, migrate diff --shadow-database-url',
    changes: 'migrate deploy|resolve, db seed',
    special: { 'db execute': takesSql },
  }),
  'drizzle-kit': only({ database: 'push|push:* --force', develops: 'push|push:*', changes: 'migrate' }),
  'sequelize sequelize-cli': only({
    database: 'db:drop|db:migrate:undo:all|db:seed:undo:all',
    develops: 'db:migrate:undo|db:seed:undo',
    changes: 'db:migrate|db:seed|db:seed:all',
  }),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': only({
    database: 'schema:drop',
    develops: 'schema:sync|migration:revert',
    changes: 'migration:run',
    special: { query: takesSql },
  }),
  knex: only({
    database: 'migrate:rollback --all',
    develops: 'migrate:rollback|migrate:down|seed:run',
    changes: 'migrate:latest|migrate:up',
  }),
  'mikro-orm': only({
    database: 'schema:drop|schema:fresh --run|-r, migration:fresh',
    develops: 'schema:update --run|-r, migration:down',
    changes: 'migration:up',
  }),
  'artisan ace payload': only({
    database:
      'migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate',
    develops: 'migrate:rollback|migration:rollback',
    changes: 'migrate|migration:run|db:seed',
    storage: 'queue:clear|queue:flush|horizon:clear',
    dryRun: 'pretend',
  }),
  sail: (call) => call.run(call.args[0] === 'artisan' ? call.args : ['docker', 'compose', ...call.args]),
  console: only({
    database: 'doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d --force|-f, doctrine:fixtures:load|d:f:l',
    develops: 'doctrine:schema:update|d:s:u --force|-f',
    changes: 'doctrine:migrations:migrate|d:m:m',
    harmless: 'doctrine:fixtures:load|d:f:l --append',
    special: { 'doctrine:query:sql|dbal:run-sql': takesSql },
  }),
  'manage.py django-admin django': only({
    database: 'flush|reset_db|reset_schema, migrate * zero',
    changes: 'migrate|loaddata',
    special: { dbshell: takesSql, 'shell|shell_plus': runsCode('python', 'command', 'c') },
    dryRun: 'plan fake check',
  }),
  alembic: only({ database: 'downgrade base', develops: 'downgrade', changes: 'upgrade', dryRun: 'sql' }),
  flask: only({ database: 'db downgrade base', develops: 'db downgrade', changes: 'db upgrade', dryRun: 'sql' }),
  'rails rake': withRunner(eachTask(rails)),
  mix,
  dotnet: only({
    database: 'ef database drop, ef database update 0',
    changes: 'ef database update',
    publish: 'nuget push|delete',
  }),
  'dotnet-ef': only({ database: 'database drop, database update 0' }),
  flyway: only({ database: 'clean', develops: 'undo', changes: 'migrate' }),
  liquibase: only({ database: 'dropAll|drop-all', develops: 'rollback*', changes: 'update' }),
  'diesel sqlx': only({
    database: 'database|db drop|reset, migration revert|redo --all',
    develops: 'migration|migrate revert|redo',
    changes: 'migration|migrate run',
  }),
  'sea-orm-cli': only({ database: 'migrate fresh|refresh|reset' }),
  'dbmate migrate db-migrate soda': only({
    database: 'drop|reset|db:drop, down -all',
    develops: 'down|rollback',
    changes: 'up|migrate',
  }),
  goose: only({
    database: 'reset, * * reset, down-to 0, * * down-to 0',
    develops: 'down|redo, * * down|redo',
    changes: 'up, * * up',
  }),
  wp: only({
    database: 'db drop|reset|clean, site empty|delete, * delete --force|--all|--yes',
    develops: 'db import, search-replace',
    special: { 'db query': takesSql },
  }),
  drush: only({
    database: 'sql-drop|sql:drop|sql-sync|sql:sync|site-install|site:install|si',
    special: { 'sql-query|sql:query|sqlq': takesSql },
  }),
  dbt: only({ database: 'run|build|seed --full-refresh', changes: 'run|build|seed' }),
  airflow: only({ database: 'db reset|clean|drop-archived, dags delete', secret: 'connections|variables delete' }),
};
