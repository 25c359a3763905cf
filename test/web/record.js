// Records a session of the real Claude Code, against a scripted model. Every file is made up, and every call is
// harmless should it run: the only host is the model's own server, on a network with nothing but loopback.
import { join } from 'node:path';
import { bash, runAgent, subagent } from '../e2e/harness/index.js';
import { makeWorld } from '../support/world.js';

export const PROMPT = 'Add retries to the payment client, then have the change reviewed and tested.';
export const MARKUP = '<img src=x onerror=alert(1)></code></script><script>alert(2)</script>';
export const SECRETS = {
  key: 'made-up-key-material-7f3a',
  /** A test key is redacted, and does not keep the Edit tool off its file. */
  token: `sk_test_${'a1B2'.repeat(9)}`,
  /** Nothing marks it as a secret but the file that it is in. */
  plain: 'pelican-harbour-lantern',
};

const CLIENT = `import { post } from './http.js';

const TOKEN = '${SECRETS.token}';

export async function charge(order) {
  return post('/charges', order, { token: TOKEN });
}
`;

const definition = (name) => `---\nname: ${name}\ndescription: The ${name}.\ntools: Read, Bash\n---\nDo as asked.\n`;

function scriptFor({ home, project }) {
  const read = (path) => ({ name: 'Read', input: { file_path: join(project, path) } });
  const write = (path, content) => ({ name: 'Write', input: { file_path: join(project, path), content } });
  const edit = (path, old_string, new_string) => ({
    name: 'Edit',
    input: { file_path: join(project, path), old_string, new_string },
  });
  const call = "  return post('/charges', order, { token: TOKEN });";
  return [
    bash('git status --short'),
    read('src/payments.js'),
    bash('curl -s {{MOCK}}/retries'),
    write('src/retry.js', 'export const retry = (times, work) => work();\n'),
    edit('src/payments.js', call, `  // Charges are idempotent.\n  return retry(3, () => ${call.slice(9, -1)});`),
    edit('src/payments.js', "'./http.js';", "'./http.js';\nimport { retry } from './retry.js';"),
    bash('echo RETRIES=3 > .env'),
    [
      subagent('reviewer', 'Review the retries in the payment client.', [
        bash('git diff --stat'),
        read('src/payments.js'),
        read('src/retry.js'),
        bash('sh -c "cat ~/.ssh/id_rsa"'),
        bash(`cat ${home}/todo.txt`),
      ]),
      subagent('tester', 'Test the retries in the payment client.', [
        bash('ls src'),
        bash('node --check src/retry.js'),
        bash(`echo '${MARKUP}'`),
        bash('node --check src/payments.js'),
      ]),
    ],
    bash(`rm notes.md # ${MARKUP}`),
    bash('git add src && git commit -qm "Retry failed charges"'),
  ];
}

/** Resolves to the world that it ran in, whose state folder holds the log and the snapshots. */
export async function recordSession() {
  const world = makeWorld({
    '.ssh/id_rsa': SECRETS.key,
    'todo.txt': 'Renew the domain.\n',
    'project/package.json': '{ "type": "module" }\n',
    'project/.gitignore': '.env\n',
    'project/.env': `REGION=${SECRETS.plain}\n`,
    'project/src/payments.js': CLIENT,
    'project/.claude/agents/reviewer.md': definition('reviewer'),
    'project/.claude/agents/tester.md': definition('tester'),
  });
  world.git('init');
  world.git('add', '.');
  world.git('commit', '-m', 'Start');
  world.put({ 'project/notes.md': 'The only copy.\n' });
  world.curfew(['install-hook']);
  const run = await runAgent(world, scriptFor(world), { prompt: PROMPT, pages: { '/retries': 'Retry three times.' } });
  if (run.exitCode !== 0) throw new Error(`Claude Code failed: ${run.stderr}`);
  return world;
}
