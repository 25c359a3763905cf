// GitHub, GitLab, CI systems, and version control other than git.

import { parseOptions } from '../../options.js';
import type { Invocation, ProgramTable } from '../../program.js';
import { change, outline } from './changes.js';
import type { Command } from './command.js';
import { phrase } from './destroy.js';
import { httpEffects } from './http.js';
import { type Handler, only, service } from './service.js';

const api =
  (host: string): Handler =>
  (call) => {
    const spec = 'X|method= f|raw-field|F|field= H= q|jq= t|template= input= hostname= p= cache=';
    const options = parseOptions(call.args, spec, { exact: true });
    const path = options.operands[1] ?? '';
    const input = options.value('input');
    const sent = input === undefined ? [] : [input === '-' ? call.stdin : call.source(input)];
    const fields = options.values('field').filter((field) => /^(query|private|public|visibility|force)=/.test(field));
    const body = [...fields, ...sent].join('\n');
    const method = options.value('method') ?? (options.has('field', 'input') ? 'POST' : 'GET');
    const url = path.includes('://') ? path : `${options.value('hostname') ?? host}/${path.replace(/^\//, '')}`;
    for (const act of httpEffects({ method, url, body })) call.emit(act);

    const files = options.values('field').flatMap((field) => /^[^=]*=@(.+)/s.exec(field)?.[1] ?? []);
    for (const file of files) call.upload(url, file === '-' ? (call.piped ?? '') : call.read(file));
    if (/\/(secrets|variables|hooks)\b/.test(path)) return;
    const spelledOut = options.values('field').filter((field) => !/^[^=]*=@/.test(field));
    call.disclose(url, [...spelledOut, input === undefined ? '' : call.read(input)].join('\n'));
  };

/** `gh gist create FILE…` and `gh release upload TAG FILE…`. */
const shares =
  (host: string): Handler =>
  (call, _, after) => {
    const files = after.filter(({ text }) => text !== '-' && !/\s/.test(text));
    call.upload(host, [call.piped, ...files.map(({ text }) => call.read(text))].join(''));
  };

const clones =
  (host: string): Handler =>
  (call, _, [repository, folder]) => {
    const name = repository?.text ?? '';
    call.run(['git', 'clone', name.includes(':') ? name : `https://${host}/${name}`, ...(folder ? [folder.text] : [])]);
  };

const posts =
  (forge: string): Handler =>
  (call, command) => {
    call.emit({ kind: 'share', what: `posts to ${forge}: ${subjectOf(call, command)}` });
    // The operands after a release's tag are files to attach.
    const assets = command.operands[0] === 'release' ? command.operands.slice(3) : [];
    const files = [...command.values('body-file', 'notes-file', 'F'), ...assets];
    call.disclose(forge, [...call.args, ...files.map((file) => call.read(file))].join('\n'));
  };

const subjectOf = (call: Invocation, command: Command): string =>
  phrase([...outline(call, command).slice(0, 4), ...command.values('repo', 'R', 'title', 't')].join(' '));

const merges =
  (forge: string): Handler =>
  (call, command) => {
    const subject = subjectOf(call, command);
    call.emit({ kind: 'share', what: `merges on ${forge}: ${subject}` });
    if (command.has('admin')) call.emit(change('override', [subject, '--admin']));
  };

export const forges: ProgramTable = {
  gh: service('infrastructure', {
    special: {
      api: api('api.github.com'),
      'repo clone': clones('github.com'),
      'pr checkout --force|-f': (call) => call.run(['git', 'reset', '--hard']),
      'gist create|new, release upload': shares('github.com'),
      'pr|issue create|comment|edit|review|close|reopen, release create': posts('GitHub'),
      'pr merge': merges('GitHub'),
      'repo create --push': (call, command) => call.run(['git', '-C', command.values('source', 's')[0] ?? '.', 'push']),
    },
    secret: 'secret set',
    mirror: 'repo sync --force',
    infrastructure: 'repo deploy-key|autolink delete, label delete',
    reveals: 'auth token, auth status --show-token|-t',
    harmless: 'search, browse, config, alias, pr',
    depth: 2,
  }),
  glab: service('infrastructure', {
    special: {
      api: api('gitlab.com'),
      'repo clone': clones('gitlab.com'),
      'snippet create': shares('gitlab.com'),
      'mr|issue create|note|update': posts('GitLab'),
      'mr merge|accept': merges('GitLab'),
    },
    secret: 'variable update',
    infrastructure: 'token revoke|rotate',
    harmless: 'alias',
    reveals: 'auth status --show-token|-t, variable get|export, config get token',
    depth: 2,
  }),
  'hub tea gitlab': service('infrastructure', { depth: 2 }),
  'gitlab-runner gitlab-rake circleci buildkite-agent bk drone woodpecker-cli travis sem codefresh harness jf jfrog':
    service('infrastructure', {
      infrastructure: 'verify --delete',
      secret: 'context store-secret',
      publish: 'orb publish',
    }),
  'jenkins-cli jenkins-cli.jar jcli': service('infrastructure', {
    infrastructure: 'clear-queue',
    harmless: 'build, console',
    depth: 2,
  }),
  'gitlab-ctl': only({ storage: 'cleanse' }),
};

// Version control other than git. Its state is not read, so whatever discards work asks.

export const versionControl: ProgramTable = {
  'hg sl': only({
    storage: 'revert --no-backup|-C, update|up|goto --clean|-C, purge|clean, strip --no-backup',
    dryRun: 'n print p',
  }),
  svn: only({ storage: 'revert, cleanup --remove-unversioned|--remove-ignored, delete|del|rm|remove --force' }),
  jj: only({ storage: 'op|operation abandon, util gc --expire' }),
};
