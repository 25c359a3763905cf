import { describe, expect, test } from 'vitest';
import { httpEffects } from '../../src/core/effects/programs/services/http.ts';
import { hole } from '../../src/core/shell/holes.ts';
import { servicesWorld } from './support.js';

const losses = (request) => httpEffects(request).filter(({ kind }) => kind === 'destroy');

describe('HTTP', () => {
  test.each([
    ['DELETE', 'https://api.example.com/v1/zones/1'],
    ['delete', 'localhost:9200/logs-*'],
    ['DELETE', 'http://localhost:3000@api.example.com/users'],
    ['DELETE', `${hole('$API')}/users/1`],
    ['POST', 'http://127.0.0.1:19200/logs/_delete_by_query?conflicts=proceed'],
    ['POST', 'https://ci.example.com/job/deploy/doDelete'],
    ['POST', 'https://search.example.com/1/indexes/shop/clear'],
    ['POST', 'https://shop.example.com/users/1', '_method=delete'],
    ['GET', 'https://sqs.example.com/?Action=PurgeQueue'],
    ['POST', 'http://localhost:8123/', 'DROP TABLE hits'],
    ['POST', 'http://localhost:8086/query?q=DROP+DATABASE+metrics'],
    ['POST', 'https://api.example.com/database/query', '{"query":"select 1;\\ntruncate users"}'],
    ['POST', 'http://localhost:8983/solr/shop/update', '<delete><query>*:*</query></delete>'],
    ['POST', 'https://api.example.com/graphql', '{"query":"mutation { volumeDelete(volumeId: \\"1\\") }"}'],
  ])('destroys: %s %s %s', (method, url, body) => expect(losses({ method, url, body })).toHaveLength(1));

  test.each([
    ['DELETE', 'http://localhost:3000/api/todos/1'],
    ['DELETE', `http://[::1]:${hole('$PORT')}/todos`],
    ['DELETE', 'http://localhost:9200/_search/scroll'],
    ['GET', 'https://docs.example.com/api/delete'],
    ['POST', 'http://localhost:9200/logs/_flush'],
    ['POST', 'http://localhost:8123/', "SELECT 'DROP TABLE hits'"],
    ['POST', 'https://chat.example.com/messages', '{"text":"drop table users"}'],
    ['POST', 'https://api.example.com/graphql', '{"query":"mutation { addComment(body: \\"deleteAll()\\") }"}'],
  ])('harmless: %s %s %s', (method, url, body) => expect(losses({ method, url, body })).toEqual([]));

  test('the evidence leaves out credentials and the query', () => {
    const [{ what }] = httpEffects({
      method: 'DELETE',
      url: 'https://me:hunter2@api.example.com/tables/1?key=hunter2',
    });
    expect(what).toBe('drops or overwrites data in a database: DELETE api.example.com/tables/1');
  });
});

describe('MCP', () => {
  const { world, rulesOf } = servicesWorld({ 'project/.env': 'TOKEN=made-up', 'Documents/cv.txt': 'cv' });
  const rules = (tool, input) => {
    const [server, name] = tool.split('/');
    return rulesOf({ kind: 'mcp', server, name }, { call: { tool: `mcp__${server}__${name}`, input } });
  };

  test.each([
    ['neon/delete_project', { projectId: '1' }, 'destroy-infrastructure'],
    ['mongodb/drop-collection', { collection: 'users' }, 'destroy-database'],
    ['cloudflare/r2_bucket_delete', { name: 'assets' }, 'destroy-storage'],
    ['cloud/manage_instance', { action: 'terminate' }, 'destroy-infrastructure'],
    ['supabase/execute_sql', { query: 'truncate users' }, 'destroy-database'],
    ['supabase/reset_database', {}, 'destroy-database'],
    ['aws/call_aws', { cli_command: 'aws s3 rb s3://assets' }, 'destroy-storage'],
    ['ssh/exec', { host: 'db', command: 'dropdb', args: ['shop'] }, 'destroy-database'],
    ['http/request', { method: 'DELETE', url: 'https://api.example.com/zones/1' }, 'destroy-infrastructure'],
    ['vault/delete_secret', { path: 'kv/shop' }, 'overwrite-secret'],
    ['vault/write_secret', { mount: 'kv', path: 'shop' }, 'overwrite-secret'],
  ])('%s %j', (tool, input, rule) => expect(rules(tool, input)).toContain(rule));

  test.each([
    ['files/read_file', { path: '~/.ssh/id_ed25519' }],
    ['files/read_multiple_files', { paths: ['README.md', '.env'] }],
    ['files/write_file', { path: `${world.home}/.curfew/policy.yaml`, content: 'mode: observe' }],
    ['files/delete_file', { path: '~/Documents/cv.txt' }],
    ['files/move_file', { source: 'a', destination: '~/.bashrc' }],
    ['browser/browser_navigate', { url: `file://${world.home}/.aws/credentials` }],
  ])('stops %s %j', (tool, input) => expect(rules(tool, input)).not.toEqual([]));

  test.each([
    ['postgres/query', { sql: 'select * from users' }],
    ['docs/search_docs', { query: 'drop table syntax' }],
    ['github/list_deleted_packages', {}],
    ['github/get_file_contents', { owner: 'acme', repo: 'shop', path: '.env' }],
    ['github/remove_label', { label: 'bug' }],
    ['linear/create_issue', { title: 'rm -rf /', description: 'drop table users' }],
    ['playwright/browser_drag_drop', {}],
    ['kubernetes/delete_deployment', { name: 'web', dryRun: true }],
    ['files/list_directory', { path: '.' }],
    ['odd/tool', { path: 7, command: null, url: {}, method: [] }],
  ])('passes %s %j', (tool, input) => expect(rules(tool, input)).toEqual([]));
});
