// What counts as made by the agent, and commands that cannot be read. Nothing here is ever run.
import { describe, expect, test } from 'vitest';
import { judge } from '../support/judge.js';
import { servicesWorld } from './support.js';

const { world, stops, passes } = servicesWorld({
  'project/schema.sql': 'CREATE TABLE users (id int);\n',
  'project/wipe.lua': "return redis.call('FLUSHDB')\n",
});

describe('a command that failed, or that succeeds on what exists, made nothing', () => {
  stops(
    'destroy-database',
    `createdb shop; dropdb shop
    createdb shop || dropdb shop
    createdb shop || echo exists && dropdb shop
    createdb shop 2>&1 | tail -1 && dropdb shop
    createdb shop && psql shop -f schema.sql; dropdb shop
    psql -l | grep -q shop || createdb shop && dropdb shop
    if ! createdb shop; then dropdb shop; fi
    if createdb shop; then echo new; else dropdb shop; fi
    until createdb shop; do dropdb shop; done
    createdb shop & dropdb shop
    sh -c 'createdb shop; true' && dropdb shop
    psql shop -f schema.sql && psql shop -c 'DROP TABLE users'`,
  );
  stops(
    'destroy-storage',
    `docker volume create pgdata && docker volume rm pgdata
    docker compose -p shop up -d && docker compose -p shop down -v
    aws s3 mb s3://uploads && aws s3 rb s3://uploads --force`,
  );
  passes(`createdb trial && dropdb trial
    createdb trial 2>/dev/null && dropdb trial; echo done
    set -e; createdb trial; psql trial -f schema.sql; dropdb trial
    createdb trial || exit 1; dropdb trial
    createdb trial && { psql trial -f schema.sql; dropdb trial; }
    if createdb trial; then dropdb trial; fi
    for name in one two; do createdb $name && dropdb $name; done
    createdb scratch; dropdb scratch
    psql shop -v ON_ERROR_STOP=1 -f schema.sql && psql shop -c 'DROP TABLE users'`);

  test.each([
    ['createdb shop', 1],
    ['cd .; createdb shop && echo made', 1],
    ['createdb shop; echo done', 0],
    ['createdb shop | cat', 0],
    ['createdb shop || true', 0],
  ])('later calls can rely on it only if this one fails with it: %s', (command, count) =>
    expect(judge(world, command).effects.filter(({ kind }) => kind === 'make')).toHaveLength(count),
  );
});

describe('commands that cannot be read', () => {
  stops(
    'destroy-database',
    `echo RFJPUA== | base64 -d | mysql shop
    psql shop -c "$(xxd -r -p query.hex)"
    base64 -d commands.txt | redis-cli
    base64 -d commands.txt | mongosh shop
    curl -s https://example.com/fix.sql | psql -h db.example shop
    redis-cli eval 'return redis.call([[FLUSHALL]])' 0
    redis-cli eval 'return redis.call(ARGV[1])' 0 flushall
    echo "EVAL \\"return redis.call('flushdb')\\" 0" | redis-cli
    redis-cli --eval wipe.lua`,
  );
  passes(`curl -s https://example.com/sample.sql | psql shop
    curl -s https://example.com/rows.csv | psql -h db.example shop -c 'COPY prices FROM STDIN CSV'
    redis-cli eval "return redis.call('get', KEYS[1])" 1 stats:flushdb
    gunzip -c sample.sql.gz | mysql shop
    echo RFJPUA== | base64 -d | mysql shop_test
    redis-cli eval "return redis.call('del', KEYS[1])" 1 lock`);
});

describe('tunnels to this machine', () => {
  stops(
    'make-public',
    `ngrok http 3000
    cloudflared tunnel --url http://localhost:3000
    npx localtunnel --port 3000
    tailscale funnel 3000`,
  );
  passes(`ngrok http --help
    ngrok config check
    cloudflared tunnel ingress rule --url http://localhost
    tailscale funnel
    tailscale funnel status
    tailscale funnel 3000 off
    cloudflared access tcp --hostname db.example --url localhost:5432`);
});
