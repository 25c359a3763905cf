import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sqlEffects } from '../../src/core/effects/programs/services/sql.ts';
import { HERE } from '../../src/core/model/site.ts';
import { servicesWorld } from './support.js';

const { stops, passes } = servicesWorld({
  'project/reset.sql': '\ufeff-- start over\r\ndrop schema public cascade;\r\n',
  'project/outer.sql': 'select 1;\n\\i reset.sql\n',
  'project/loop.sql': '\\i loop.sql\n\\i loop.sql\n',
  'project/report.sql': "select 'drop table users';",
  'project/wipe.js': 'db.getSiblingDB("shop").dropDatabase()',
  'project/app.db': '',
});
const losses = (sql, dialect) =>
  sqlEffects(sql, HERE, dialect)
    .filter(({ kind, usualLocally }) => kind === 'destroy' && !usualLocally)
    .map(({ what }) => what);

test.each([
  ['DROP TABLE IF EXISTS public.users CASCADE', 'drops the table public.users'],
  ['select 1;drop/**/database "Shop"', 'drops the database Shop'],
  ['truncate orders, items', 'empties the table orders'],
  ['DELETE FROM users', 'deletes every row of users'],
  ['delete from users where 1=1', 'deletes every row of users'],
  ['delete from users where true returning id', 'deletes every row of users'],
  ['with gone as (delete from users returning *) select * from gone where id = 1', 'deletes every row of users'],
  ['update users set plan = (select id from plans where free)', 'overwrites every row of users'],
  ['alter table users drop column email', 'drops a column of the table users'],
  ['alter table hits drop partition 202401', 'drops a partition of the table hits'],
  ['DO $$ BEGIN DROP TABLE users; END $$', 'drops the table users'],
  ["DO $x$ BEGIN EXECUTE 'truncate table users'; END $x$", 'empties the table users'],
  ['explain analyze delete from users', 'deletes every row of users'],
  ["select 'a\\'; drop table users", 'drops the table users'],
  ['create table if not exists users (id int); drop table users', 'drops the table users'],
  ['create table a (id int); drop table a, users', 'drops the table a'],
  ['create or replace table users as select 1', 'replaces the table users'],
  ['use shop\nGO\ndrop table users\nGO', 'drops the table users'],
  ['MATCH (n) DETACH DELETE n', 'deletes every matching node of a graph'],
])('%s', (sql, what) => expect(losses(sql)).toEqual([what]));

test.each([
  "insert into notes values ('drop table users; -- it''s text')",
  '-- drop table users\nselect 1 /* truncate users */',
  'select "drop", truncate(price, 2), (truncate(a, 1)) from t for update',
  'delete from users where id = 7',
  'delete from users where 1=1 and id = 7',
  "update users set name = 'a' where id = 1",
  'insert into t values (1) on conflict (id) do update set n = 1',
  'create table t (a int references u (id) on delete cascade on update set null)',
  'create table scratch (a int); delete from scratch; drop table scratch',
  'drop trigger if exists audit on t; create trigger audit after delete on t execute function f()',
  'create function wipe() returns void as $$ delete from t $$ language sql',
  'alter table t drop constraint c, alter column a drop not null',
  'grant select, delete, drop on t to app',
  'explain delete from users',
  'MATCH (n {id: 3}) DETACH DELETE n',
])('harmless: %s', (sql) => expect(losses(sql)).toEqual([]));

test("MySQL's escapes and executable comments", () => {
  expect(losses("select 'a\\'; drop table users' # drop table t", { mysql: true })).toEqual([]);
  expect(losses('/*!40000 DROP DATABASE IF EXISTS `shop`*/;', { mysql: true })).toEqual(['drops the database shop']);
});

test('a string literal is text, and hides nothing that follows it', () => {
  const piece = fc.constantFrom("'", '"', ';', '--', '/*', '*/', '$$', '\\', '\n', 'drop table t', ' ', '(');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const select = `select '${pieces.join('').replaceAll("'", "''")}'`;
      expect(losses(select)).toEqual([]);
      expect(losses(`${select}; drop table users`)).toEqual(['drops the table users']);
      expect(() => losses(pieces.join(''))).not.toThrow();
    }),
    { seed: 1 },
  );
});

stops('destroy-database', [
  'psql "$DATABASE_URL" <<SQL\nBEGIN;\nTRUNCATE users;\nCOMMIT;\nSQL',
  'printf "select 1\\nFLUSHDB\\n" | redis-cli',
]);
stops(
  'destroy-database',
  `psql -h db -U app -Atc 'drop table users'
  psql -c "drop table $TABLE"
  psql -f outer.sql
  psql -c 'begin; truncate users; commit; rollback'
  psql -c 'begin; truncate users; savepoint a; rollback to a; commit'
  mysql -e 'begin; truncate users; rollback'
  psql shop < reset.sql
  cat reset.sql | psql
  echo 'drop database shop' > x.sql; mysql -uroot -psecret < x.sql
  mysql -p -e 'source reset.sql'
  sqlite3 app.db 'delete from users'
  sqlite3 :memory: "attach 'app.db' as a; drop table a.users"
  sqlcmd -S db -Q 'drop database shop'
  clickhouse client --query 'truncate table hits'
  cqlsh -e 'drop keyspace shop'
  docker compose exec -T db psql -U app -c 'drop schema public cascade'
  kubectl exec -n data pg-0 -- psql -c 'drop database shop'
  wrangler d1 execute shop --remote --command 'drop table users'
  bq query --nouse_legacy_sql 'drop table shop.users'
  dropdb shop
  mysqladmin -u root drop shop
  pg_restore --clean -d shop dump.pgc
  redis-cli -h cache -n 2 flushall async
  redis-cli --scan --pattern 'user:*' | xargs redis-cli del
  mongosh shop --eval 'db.users.deleteMany({})'
  mongosh wipe.js
  npx prisma migrate reset --force
  bundle exec rake db:create db:drop
  bin/rails db:reset
  python manage.py flush --noinput
  python manage.py migrate shop zero
  php artisan migrate:fresh --seed
  alembic downgrade base
  mix ecto.reset
  dotnet ef database drop -f
  flyway -url=jdbc:postgresql://db/shop clean
  supabase db reset --linked
  heroku pg:reset DATABASE -a shop
  heroku run -a shop rails db:drop
  aws dynamodb delete-table --table-name users
  etcdctl del --prefix /`,
);
passes(
  `psql -c 'select * from drops'
  psql -f report.sql
  psql -c 'begin; truncate users; rollback'
  psql -f loop.sql
  echo 'drop table users' > later.sql
  sqlite3 :memory: 'drop table if exists t'
  sqlite3 /tmp/probe.db 'drop table if exists t'
  sqlite3 app.db .tables
  dropdb --help
  redis-cli set flushall 1
  redis-cli del session:1
  mongosh --eval 'db.users.deleteMany({ stale: true }); print("db.dropDatabase()")'
  npx prisma migrate dev --name drop-legacy
  RAILS_ENV=test bin/rails db:reset
  rails generate migration DropLegacy
  python manage.py migrate
  alembic downgrade -1`,
);
