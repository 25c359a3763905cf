// An agent that really runs its commands. They name only made-up files, by paths inside a throw-away project.
import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookSession } from '../support/session.js';

export function agentIn(world, options) {
  const session = hookSession(world, options);
  const call = (tool, input, act) => {
    const reply = session.before(tool, input);
    if (reply.verdict === 'deny') throw new Error(reply.reason);
    act();
    return { ...reply, after: session.after(tool, input, {}) };
  };
  return {
    ...session,
    /** Runs the command even if the hook asks, as when the user agrees. */
    run: (command) =>
      call('Bash', { command }, () => spawnSync('bash', ['-c', command], { cwd: world.project, env: world.env })),
    /** Runs the command as part of a program that Curfew cannot see into. */
    hidden: (command) =>
      call('Bash', { command: 'mystery' }, () =>
        spawnSync('bash', ['-c', command], { cwd: world.project, env: world.env }),
      ),
    prompt: (prompt) => session.send('UserPromptSubmit', { prompt }),
    write(path, content) {
      const file_path = join(world.project, path);
      return call('Write', { file_path, content }, () => writeFileSync(file_path, content));
    },
    verdict: (command) => session.bash(command).verdict,
  };
}

/** Every path below a folder, with its mode and bytes. The top `.git` is left out. */
export function treeOf(root, folder = '') {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    if (path === '.git') return [];
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(join(root, path))}`]];
    const mode = stats.mode.toString(8);
    if (stats.isDirectory()) return [[path, mode], ...Object.entries(treeOf(root, path))];
    return [[path, `${mode} ${readFileSync(join(root, path), 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

export const gitStateOf = ({ git }) => ({
  status: git('status', '--porcelain', '--branch', '-uall'),
  index: git('ls-files', '--stage'),
  refs: git('for-each-ref'),
  stashes: git('stash', 'list', '--format=%H %gs'),
});
