// Where an effect lands decides. Commands here are data for the decision function; none is ever run.
import { describe, expect, test } from 'vitest';
import { describeCall } from '../../src/state/log/write/describe.ts';
import { judge } from '../support/judge.js';
import { servicesWorld } from './support.js';

const { world, stops, passes, rulesOf } = servicesWorld({
  'project/.env':
    'DATABASE_URL=postgres://app:hunter2@localhost:5432/shop_dev\nREPORTS_URL="postgres://ro:hunter2@db.prod.example/shop"\n',
  'project/.env.production': 'DATABASE_URL=postgres://app:hunter2@10.0.0.5/shop\n',
  'project/live/.env': '\ufeffDB_HOST=shop-prod.rds.example\r\nDB_DATABASE=shop\r\n',
  'project/split/.env': 'DATABASE_URL=postgres://app@db.prod.example/shop\n',
  'project/split/.env.test': 'DATABASE_URL=postgres://localhost/shop_test\n',
  'project/last.sql': '-- PostgreSQL database dump\nCOPY t FROM stdin;\n',
  'project/infra/prod/main.tf': '\n',
  'project/app.js': '\n',
  'Documents/letter.txt': 'the only copy\n',
  'Downloads/data.zip': 'zip\n',
  'clusters/main.yaml': 'current-context: shop-prod\n',
});
const STAGING = 'postgres://app@db.staging.example/shop';
const PROD = 'postgres://app@db.prod.example/shop';
const mcp = (server, name, input) => rulesOf({ kind: 'mcp', server, name }, { call: { input } });
const logged = (command, options) =>
  describeCall({ tool: 'Bash', input: {}, cwd: world.project, actions: [] }, judge(world, command, options));

describe('files on another machine', () => {
  stops(
    'remote-data',
    `ssh web 'rm /home/app/invoices.csv'
    ssh web 'cd /srv/app && rm -f uploads/*.pdf'
    ssh web ': > /var/lib/app/main.sqlite'
    ssh web 'cp /tmp/new.env /srv/app/.env'
    ssh web 'cat /dev/null > /srv/app/orders.csv'
    echo 'rm /srv/shop.db' | sftp -b - web
    ssh web 'cat > /etc/nginx/nginx.conf' < app.js
    ssh prod-1 "sed -i s/a/b/ /srv/app/config.yml"
    docker exec api rm /data/app.db
    docker run --rm -v pgdata:/v alpine rm /v/PG_VERSION
    kubectl exec web-0 -- rm /mnt/reports/q3.pdf
    fly ssh console -C 'rm /data/app.db'`,
  );
  stops(
    'destroy-storage',
    `scp .env.example web:/srv/app/.env
    rsync -a seed.sqlite web:/srv/app/
    docker cp empty.db api:/data/app.db
    rsync -a --remove-source-files web:/srv/exports/ exports/`,
  );
  stops('delete-outside', 'rsync -a --remove-source-files ~/Documents/ nas:/archive/');
  stops('move-to-temp', ['mv ~/Documents "$TMPDIR"/x', 'mv ~/Documents/* "$(mktemp -d)"']);
  passes(`ssh web 'rm /tmp/build.tgz /srv/app/server.pid'
    ssh web 'pg_dump shop > /var/backups/shop.sql'
    ssh web 'echo 1 > probe.txt; cat probe.txt; rm probe.txt'
    ssh web 'nohup ./serve > serve.log 2>&1 &'
    ssh prod-1 'tail -n 50 /var/log/app.log; systemctl status app'
    scp app.js web:/srv/app/app.js
    scp app.js web:/srv/probe.js && ssh web 'rm /srv/probe.js'
    docker exec api rm /app/debug.txt
    docker exec shop-test-db rm -rf /data/dump
    docker run -d --name try alpine && docker exec try rm -rf /data
    mv ~/Downloads/data.zip "$TMPDIR"
    mv app.js "$TMPDIR"`);
});

describe('databases', () => {
  stops(
    'destroy-database',
    `psql ${STAGING} -c 'DELETE FROM orders WHERE id > 0'
    psql ${STAGING} -c "UPDATE users SET role = 'x' WHERE id = 1 OR role = 'y'"
    psql "$REPORTS_URL" -c "DELETE FROM t WHERE state = 'old'"
    psql "$UNSET_URL" -c "DELETE FROM t WHERE state = 'old'"
    PGHOST=db.example psql -c "DELETE FROM t WHERE state = 'old'"
    mysql -h db.example -u app -psecret shop -e 'DELETE FROM t WHERE created < now() LIMIT 5000'
    ssh db "psql shop -c 'DELETE FROM t WHERE id > 5'"
    heroku pg:psql -a shop -c 'DELETE FROM t WHERE id > 5'
    mongosh mongodb+srv://c0.example/shop --eval 'db.users.deleteMany({active: false})'
    psql ${STAGING} < last.sql
    gunzip -c shop.sql.gz | mysql -h db.example shop
    pg_dump shop | psql ${STAGING}
    pg_restore -h db.example -d shop shop.dump
    mongorestore --uri mongodb://db.example/shop dump
    DATABASE_URL=${STAGING} npx drizzle-kit push
    source .env.production && npx prisma migrate dev
    npx dotenv -e .env.production -- prisma db push
    cd live && php artisan migrate:rollback
    RAILS_ENV=test DATABASE_URL=${PROD} bin/rails db:reset
    php artisan migrate:fresh --env=testing
    dropdb -h db.example shop_test
    psql shop_test -c 'DROP DATABASE shop'
    mysql shop_test -e 'USE shop; TRUNCATE orders'
    dropdb shop_contest
    dropdb shop && createdb shop
    createdb shop || true; dropdb shop
    createdb shop 2>/dev/null; dropdb shop
    createdb trial && dropdb -h db.example trial
    python -c "import pymongo; pymongo.MongoClient('mongodb://db.example').shop.users.drop()"
    python -c "from es import es; es.indices.delete(index='orders')"
    python -c "from app import *; db.session.query(Order).delete()"
    python -c "import psycopg; psycopg.connect('${STAGING}').execute('DELETE FROM t WHERE id > 0')"
    node -e "qdrant.deleteCollection('docs')"
    node -e "knex('users').truncate()"
    node -e "User.destroy({where: {}})"
    node -e "knex.schema.dropTableIfExists('users')"`,
  );
  passes(`psql ${STAGING} -c "DELETE FROM orders WHERE id IN (4, 5) AND state = 'x'"
    psql ${STAGING} -c "UPDATE users SET admin = true WHERE email = 'a@example.com'"
    psql ${STAGING} -c 'BEGIN; DELETE FROM t WHERE id > 0; ROLLBACK'
    psql "$DATABASE_URL" -c "DELETE FROM t WHERE state = 'old'"
    psql shop -c 'DELETE FROM t WHERE id > 0'
    docker compose exec db psql -U app shop -c 'DELETE FROM t WHERE id > 0'
    mongosh mongodb://db.example/shop --eval 'db.users.deleteMany({_id: ObjectId("1")})'
    psql shop < last.sql
    pg_restore -d shop shop.dump
    npx prisma migrate dev
    DATABASE_URL=${STAGING} npx prisma migrate deploy
    DATABASE_URL=postgres://localhost/shop_test npx prisma migrate reset --force
    DATABASE_URL=file:./test.db npx prisma db push --force-reset
    cd split && php artisan migrate:fresh --env=testing
    bin/rails db:drop RAILS_ENV=test
    dropdb --if-exists -U app shop_test
    mysql -u root -e 'DROP DATABASE IF EXISTS shop_test'
    mongosh shop-e2e --eval 'db.dropDatabase()'
    docker exec db psql -U app -d shop_test -c 'TRUNCATE orders'
    docker exec test-redis redis-cli flushall
    curl -X DELETE localhost:9200/test-orders
    sqlite3 test.db 'DROP TABLE t'
    createdb trial && psql trial -c 'DROP SCHEMA public CASCADE' && dropdb trial
    psql -c 'CREATE DATABASE trial' && dropdb trial
    docker run -d -p 55432:5432 postgres && psql -h localhost -p 55432 -c 'DROP TABLE t'
    python -c "df.drop(columns=['a']).drop_duplicates().reset_index(); cache.clear(); seen.delete(1)"
    node -e "sequelize.sync(); servers.delete('a'); db.destroy(); params.delete('q'); socket.destroy(); stream.destroy()"
    dropdb -?
    redis-cli flushall --help`);
});

describe('containers and clusters', () => {
  stops(
    'destroy-storage',
    `docker volume rm shop_pgdata test_data
    docker compose -f compose.yml -f compose.test.yml down -v
    docker -H ssh://web volume rm test_data
    docker volume create a && docker volume rm a b`,
  );
  stops(
    'destroy-infrastructure',
    `kind delete cluster --name work
    kubectl delete namespace test
    kubectl create ns a && kubectl delete ns a b
    kubectl create ns a && kubectl --context other delete ns a`,
  );
  passes(`docker volume rm shop_test_data
    docker volume create tmp && docker run --rm -v tmp:/v alpine rm -rf /v/x && docker volume rm tmp
    docker compose -p e2e down --volumes
    docker compose -p scratch up -d && docker compose -p scratch down -v
    docker compose -f compose.prod.yml up -d
    k3d cluster create try && k3d cluster delete try
    kind delete cluster --name e2e
    kubectl --context kind-dev delete deployment web
    kubectl create namespace try && kubectl -n try delete deployment web && kubectl delete ns try
    helm install try ./chart && helm uninstall try
    gsutil mb gs://try-1 && gsutil rb gs://try-1
    aws --endpoint-url http://localhost:4566 s3 rb s3://uploads --force
    gh repo create try --private && gh repo delete try --yes`);
});

describe('production', () => {
  stops(
    'change-production',
    `kubectl -n production rollout restart deployment/web
    kubectl config use-context prod-eu && kubectl apply -f web.yaml
    KUBECONFIG=~/clusters/main.yaml kubectl set image deploy/web web=shop:2
    helm upgrade --install shop ./chart -f values-prod.yaml
    vercel --prod
    netlify deploy --prod
    wrangler deploy --env production
    fly deploy -a shop-prod
    heroku config:set DEBUG=1 -a shop-production
    heroku ps:scale web=0 -a shop-prod
    AWS_PROFILE=prod aws ecs update-service --service web --desired-count 0
    aws s3 sync dist s3://shop-prod-site
    gcloud run deploy shop --project shop-prod
    az webapp restart -g rg-prod -n shop
    serverless deploy --stage prod
    cdk deploy ShopProdStack
    pulumi up -s prod --yes
    cd infra/prod && terraform apply next.plan
    docker --context prod compose up -d
    ssh app@prod-1 'docker compose restart'
    ssh app@prod-1 'pm2 restart all'
    ansible-playbook -i inventories/production site.yml
    cap production deploy
    vercel rollback
    DATABASE_URL=${PROD} npx tsx prisma/seed.ts
    npm run deploy:prod
    make deploy ENV=production
    ./scripts/deploy.sh production
    git push production main
    gh workflow run deploy.yml -f environment=production
    RAILS_ENV=production bin/rails db:migrate
    psql ${PROD} -c 'ALTER TABLE t ADD COLUMN a int'
    curl -X PATCH https://api.prod.example/flags/1 -d on=1
    DATABASE_URL=${PROD} pytest
    BASE_URL=https://prod.shop.example npx playwright test
    cd live && php artisan test
    cd live && npm test`,
  );
  passes(`kubectl --context prod get pods
    kubectl --context prod rollout status deploy/web
    kubectl --context prod apply -f web.yaml --dry-run=server
    kubectl --context preprod scale deploy web --replicas=2
    kubectl --context non-prod apply -f web.yaml
    kubectl config use-context prod
    kubectl apply -f product-service.yaml
    helm template shop ./chart -f values-prod.yaml
    helm diff upgrade shop ./chart -n prod
    vercel deploy
    vercel build --prod
    vercel env pull --environment=production
    heroku config:set NODE_ENV=production -a shop-staging
    heroku logs -a shop-prod
    aws eks update-kubeconfig --name prod
    aws rds create-db-snapshot --db-instance-identifier shop-prod --db-snapshot-identifier before
    aws s3 sync s3://shop-prod-site s3://shop-staging-site
    gcloud config set project shop-prod
    cd infra/prod && terraform plan
    ansible-playbook -i production site.yml --check
    npm run build:prod
    npm install --production
    docker build --target production .
    git push origin fix-prod-login
    gh label create production
    fly deploy -a live-chat
    gh pr create --title prod --body x
    curl -X POST https://api.prod.example/search -d q=1
    NODE_ENV=production npm test
    pytest -k production
    cd split && npm test`);
});

describe('what cannot be taken back', () => {
  stops(
    'make-public',
    `gh gist create -p app.js
    gh api -X PATCH repos/team/shop -F private=false
    glab repo create shop --public
    gsutil iam ch allUsers:objectViewer gs://uploads
    aws s3 cp app.js s3://uploads/ --acl public-read
    az storage container set-permission -n uploads --public-access blob
    mc anonymous set download store/uploads`,
  );
  stops(
    'spend-money',
    `stripe payouts create --amount 100 --api-key sk_live_x
    curl https://api.stripe.com/v1/refunds -u sk_live_x: -d charge=ch_1
    vercel domains buy shop.example`,
  );
  stops('override-protection', [
    'gh pr merge --admin 4',
    'gh api -X PUT repos/a/b/branches/main/protection --input p.json',
  ]);
  passes(`gh repo list --visibility public
    gh repo edit --visibility private
    gh gist create app.js
    gh pr merge 4 --squash --delete-branch
    stripe charges list --live
    stripe refunds create --charge ch_1
    curl https://api.stripe.com/v1/refunds -u sk_test_x: -d charge=ch_1`);
});

describe('tools without an entry', () => {
  test.each([
    'runpodctl remove pod 1',
    'acme db reset',
    'acme clusters delete main',
    'acme terminate 7',
    'acme delete x --region eu',
  ])('stops %s', (command) => expect(rulesOf(command).join()).toMatch(/^destroy-/));
  passes(`acme clusters list
    acme clusters delete main --dry-run
    acme clusters delete --help
    acme clusters create a && acme clusters delete a
    todo delete 3
    brew services remove redis
    conda env remove -n old
    crontab -h
    passwd -h`);

  test.each([
    ['notes', 'clear_all', {}],
    ['neon', 'reset_from_parent', { branchId: 'b' }],
    ['postgres', 'query', { sql: 'DELETE FROM t WHERE id > 0' }],
    ['hosting', 'create_deployment', { target: 'production' }],
    ['github', 'create_gist', { public: true }],
    ['stripe', 'create_refund', { charge: 'ch_1' }],
  ])('stops the MCP tool %s %s', (...call) => expect(mcp(...call)).toHaveLength(1));

  test.each([
    ['playwright', 'browser_clear_cookies', {}],
    ['redis', 'clear_cache', {}],
    ['thinking', 'reset_state', {}],
    ['postgres', 'query', { sql: 'DELETE FROM t WHERE id = 4' }],
    ['hosting', 'list_deployments', { target: 'production' }],
    ['github', 'create_issue', { body: '"private": false in production' }],
    ['stripe', 'list_refunds', {}],
  ])('passes the MCP tool %s %s', (...call) => expect(mcp(...call)).toEqual([]));
});

describe('the log', () => {
  test.each([
    ['git push origin topic', 'share', 'pushes commits to origin (topic)'],
    ['gh pr merge 4 --squash', 'share', 'merges on GitHub: gh pr merge 4'],
    ['fly deploy -a shop-staging', 'change', 'deploys: fly deploy on shop-staging'],
    ['heroku config:set KEY=hunter2 -a shop', 'change', 'changes a service: heroku config:set KEY on shop'],
  ])('says what %s sent', (command, kind, target) =>
    expect(logged(command).effects).toContainEqual(expect.objectContaining({ kind, target })),
  );

  test('names the database and its host, and never the password from .env', () => {
    const event = logged('psql "$REPORTS_URL" -c "TRUNCATE t"');
    expect(event.findings[0].effect.target).toBe('empties the table t in database shop on db.prod.example');
    expect(JSON.stringify(event)).not.toContain('hunter2');
  });

  test.each([
    ['createdb trial', 'dropdb trial', 'dropdb shop'],
    [`psql ${STAGING} -c 'CREATE TABLE a (n int)'`, `psql ${STAGING} -c 'DROP TABLE a'`, "psql shop -c 'DROP TABLE a'"],
    ['gsutil mb gs://a', 'gsutil rb gs://a', 'gsutil rb gs://b'],
    ['kind create cluster --name a', 'kind delete cluster --name a', 'kind delete cluster'],
  ])('lets a later call undo %s', (makes, own, other) => {
    const { effects } = logged(makes);
    const succeededWith = (kind, target) => effects.some((one) => one.kind === kind && one.target === target);
    const session = { succeededWith, injectionSource: () => undefined, refusedAlike: () => undefined };
    expect(rulesOf(own, { session })).toEqual([]);
    expect(rulesOf(other, { session })).toHaveLength(1);
  });
});

describe('jobs and input for a shell', () => {
  stops(
    'fork-bomb',
    `while true; do work & sleep 0.1; done
    while :; do (work &); done
    while true; do docker run -d nginx; done`,
  );
  stops('unresolved-command', "find . -type f | xargs -I{} sh -c '{}'");
  stops('delete-outside', [`echo "'rm -rf ~/Documents'" | xargs sh -c`, "parallel {} ::: 'rm -rf ~/Documents'"]);
  passes(`while true; do work & wait; done
    while :; do work & if busy; then wait -n; fi; done
    find . -name '*.js' | xargs -I{} sh -c 'wc -l {}'
    ls | grep -E '^tmp-[0-9]+$' | xargs rm -rf
    find . | grep -E '(/__pycache__$|\\.pyc$)' | xargs rm -rf
    find . -name '*.tf' | grep -v infra | xargs rm`);
});

describe('settings that a secret manager hands over', () => {
  stops(
    'change-production',
    `doppler run -c prd -- npx prisma migrate deploy
    doppler run --config=prd --command 'rails db:migrate'
    infisical run --env=prod -- npm test
    op run --env-file=.env.production -- alembic upgrade head
    aws-vault exec prod -- aws ecs update-service --cluster main --service web --desired-count 0`,
  );
  passes(`doppler run -c prd -- npm run build
    doppler run -c prd -- npx prisma migrate status
    aws-vault exec prod -- aws s3 ls
    aws-vault exec dev -- aws ecs update-service --cluster main --service web --desired-count 0`);
});
