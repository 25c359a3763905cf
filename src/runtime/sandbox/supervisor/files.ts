// Trapped calls on files: refused early with a reason, or logged and left to the kernel.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readlinkSync,
  unlinkSync,
  writeSync,
} from 'node:fs';
import { codeOf } from '../../../base/errors.js';
import { isWithin } from '../../../base/paths.js';
import { diskFiles } from '../../../state/facts/files.js';
import { MAX_GIT_CONFIG_BYTES, parseGitConfig, riskyChange } from '../git-config.js';
import { WRITE_FLAGS } from '../kernel/filter.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import { errno, O_PATH } from '../kernel/syscall.js';
import { type Attempt, explain, type Objection, objected } from '../observation.js';
import { tellProcess } from '../tell-process.js';
import { RUNS_LATER } from '../view/objections.js';
import { AT_FDCWD, type Caller, type Resolved } from './caller.js';
import type { Handlers, Supervision } from './handlers.js';

const RENAME_EXCHANGE = 2;
const O_TMPFILE = 0o20000000;
/** Thousands of files change in these at once, and the log names only the folder. */
const BULK_FOLDER = /^.*?\/(\.git|node_modules|__pycache__|\.venv)(?=\/)/;

/** Programs write these beside what they use, on their own, and do without them. */
const INCIDENTAL =
  /\/(\.git-credentials\.lock|\.claude\.json\.[^/]+|\.\w+_history|\.lesshst|\.viminfo\w*|__pycache__(\/.*)?)$/;

export function fileHandlers({ rules, reporter, assignment, bulkFolders, ownSockets, facts }: Supervision): Handlers {
  const measuresDisk = assignment.policy.resources.maxDiskGb !== undefined;
  // Where the user has sent the output, which `> /dev/stdout` opens again.
  const outputs = [1, 2].map((fd) => readlinkSync(`/proc/self/fd/${fd}`));

  function judge(act: Attempt['act'], file: Resolved, objection: Objection | undefined, caller: Caller): Answer {
    const { path } = file;
    if (!path.startsWith('/') || /^\/(proc|dev(?!\/shm))\//.test(path)) return 'continue';
    if (objection && INCIDENTAL.test(path)) return reporter.refuseQuietly({ act, target: path, pid: caller.pid });
    if (objection) return reporter.refuse({ act, target: path, pid: caller.pid }, objection);
    const isInProject = facts.projectRoots.some((root) => isWithin(path, root));
    const bulk = BULK_FOLDER.exec(path)?.[0] ?? bulkFolders.find((folder) => !isInProject && isWithin(path, folder));
    // Only an empty folder can be removed, and programs find out whether one is by trying.
    if (!bulk && act === 'delete' && diskFiles().kind(path) === 'directory') return 'continue';
    const change = bulk ? ({ act: 'write', target: `${bulk}/` } as const) : { act, target: path };
    if (reporter.isNews(change.target, change.act))
      reporter.observe({ ...change, refused: false, ...(!bulk && !file.exists && { creates: true }), pid: caller.pid });
    return 'continue';
  }

  function write(file: Resolved, caller: Caller): Answer {
    if (measuresDisk) reporter.wrote({ ...caller.process, path: file.path, created: !file.exists });
    return outputs.includes(file.path) ? 'continue' : judge('write', file, rules.toWrite(file.path), caller);
  }

  function open(caller: Caller, folder: number, name: bigint, flags: number): Answer {
    // A file without a name is judged when it is given one.
    if (flags & (O_PATH | O_TMPFILE)) return 'continue';
    const file = caller.resolve(folder, caller.string(name), !(flags & (constants.O_NOFOLLOW | constants.O_EXCL)));
    if (flags & WRITE_FLAGS) return flags & constants.O_CREAT || isThere(file) ? write(file, caller) : 'continue';
    const objection = file.path.startsWith('/') ? rules.toRead(file.path) : undefined;
    // The folders that lead to what is allowed can be listed, and show nothing else.
    const isEmptyApproach = file.exists && flags & constants.O_DIRECTORY;
    return objection && isThere(file) && !isEmptyApproach ? judge('read', file, objection, caller) : 'continue';
  }

  /** Something hidden is missing inside and there outside. */
  const isThere = ({ path, exists }: Resolved): boolean => exists || existsSync(path);

  /** The kernel's own answer to a name that is taken or missing is the one that programs expect. */
  const create = (objectionTo: (path: string) => Objection | undefined) => (caller: Caller, file: Resolved) =>
    file.exists ? 'continue' : judge('write', file, objectionTo(file.path), caller);
  const makeFolder = create((path) => rules.toMakeFolder(path));
  const makeNode = create((path) => rules.toPutInPlace(path));
  const remove = (caller: Caller, file: Resolved): Answer =>
    isThere(file) ? judge('delete', file, rules.toDelete(file.path), caller) : 'continue';

  function link(caller: Caller, from: Resolved, to: Resolved): Answer {
    if (ownSockets.has(from.path)) ownSockets.add(to.path);
    if (measuresDisk) reporter.wrote({ ...caller.process, path: to.path });
    return makeNode(caller, to);
  }

  function move(caller: Caller, from: Resolved, to: Resolved, flags = 0): Answer {
    if (!isThere(from)) return 'continue';
    const isGitSaving = from.path === `${to.path}.lock` && rules.isGitConfig(to.path) && flags === 0;
    if (isGitSaving && (rules.isMountedGitConfig(to.path) || !rules.toDelete(to.path)))
      return saveGitConfig(caller, from, to);
    const leaving = flags & RENAME_EXCHANGE ? rules.toPutInPlace(from.path) : rules.toDelete(from.path);
    if (leaving) return judge('delete', from, leaving, caller);
    if (ownSockets.has(from.path)) ownSockets.add(to.path);
    if (measuresDisk) reporter.wrote({ ...caller.process, path: to.path, movedFrom: from.path });
    const objection = rules.toPutInPlace(to.path);
    if (!objection && !(flags & RENAME_EXCHANGE)) judge('delete', from, undefined, caller);
    return judge('write', to, objection, caller);
  }

  function saveGitConfig(caller: Caller, lock: Resolved, config: Resolved): Answer {
    const apply = reporter.enforced && rules.isMountedGitConfig(config.path);
    const objection = rules.toDelete(lock.path) ?? reviewGitConfig(lock.path, config.path, apply);
    const answer = judge('write', config, objection, caller);
    if (objection && answer === errno.EACCES)
      tellProcess(caller.pid, explain(objected({ act: 'write', target: config.path }, objection, reporter.policy)));
    return apply && !objection ? 0 : answer;
  }

  /** The name in an argument, without following a final symlink; `at` reads the folder from the argument before it. */
  const named = (call: TrappedCall, caller: Caller, index: number, folder = AT_FDCWD): Resolved =>
    caller.resolve(folder, withoutFinalSlash(caller.string(call.pointer(index))), false);
  const at = (call: TrappedCall, caller: Caller, index: number): Resolved =>
    named(call, caller, index, call.integer(index - 1));

  return {
    open: (call, caller) => open(caller, AT_FDCWD, call.pointer(0), call.integer(1)),
    openat: (call, caller) => open(caller, call.integer(0), call.pointer(1), call.integer(2)),
    openat2: (call, caller) =>
      open(caller, call.integer(0), call.pointer(1), caller.bytes(call.pointer(2), 4).readInt32LE()),
    creat: (call, caller) => open(caller, AT_FDCWD, call.pointer(0), constants.O_CREAT),
    truncate: (call, caller) => open(caller, AT_FDCWD, call.pointer(0), constants.O_TRUNC),
    mkdir: (call, caller) => makeFolder(caller, named(call, caller, 0)),
    mkdirat: (call, caller) => makeFolder(caller, at(call, caller, 1)),
    mknod: (call, caller) => makeNode(caller, named(call, caller, 0)),
    mknodat: (call, caller) => makeNode(caller, at(call, caller, 1)),
    symlink: (call, caller) => makeNode(caller, named(call, caller, 1)),
    symlinkat: (call, caller) => makeNode(caller, at(call, caller, 2)),
    link: (call, caller) => link(caller, named(call, caller, 0), named(call, caller, 1)),
    linkat: (call, caller) => link(caller, at(call, caller, 1), at(call, caller, 3)),
    unlink: (call, caller) => remove(caller, named(call, caller, 0)),
    rmdir: (call, caller) => remove(caller, named(call, caller, 0)),
    unlinkat: (call, caller) => remove(caller, at(call, caller, 1)),
    rename: (call, caller) => move(caller, named(call, caller, 0), named(call, caller, 1)),
    renameat: (call, caller) => move(caller, at(call, caller, 1), at(call, caller, 3)),
    renameat2: (call, caller) => move(caller, at(call, caller, 1), at(call, caller, 3), call.integer(4)),
  };
}

function withoutFinalSlash(name: Buffer): Buffer {
  const end = name.findLastIndex((byte) => byte !== 0x2f);
  return end < 0 ? name : name.subarray(0, end + 1);
}

// Git saves its configuration by renaming `config.lock` over `config`. This is where the new content is judged.

/** The confined program chooses what these names are, and we are outside. */
const CAREFULLY = constants.O_NOFOLLOW | constants.O_NONBLOCK;

function contentOf(path: string): Buffer | undefined {
  let fd: number;
  try {
    fd = openSync(path, CAREFULLY);
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? Buffer.alloc(0) : undefined;
  }
  const stats = fstatSync(fd);
  const content = stats.isFile() && stats.size <= MAX_GIT_CONFIG_BYTES ? readFileSync(fd) : undefined;
  closeSync(fd);
  return content;
}

/** With `apply`, a harmless change is also carried out: in place, so that the read-only mount stays on the file. */
function reviewGitConfig(lock: string, config: string, apply: boolean): Objection | undefined {
  const proposed = contentOf(lock);
  const [before, after] = [contentOf(config), proposed].map((content) => content && parseGitConfig(content));
  if (!proposed || !before || !after) return RUNS_LATER;
  const key = riskyChange(before, after, config.includes('/.git/modules/'));
  if (key !== undefined) return { ...RUNS_LATER, why: `to change ${key}, ${RUNS_LATER.why}` };
  if (apply) {
    const fd = openSync(config, constants.O_WRONLY | CAREFULLY);
    ftruncateSync(fd, writeSync(fd, proposed));
    closeSync(fd);
    unlinkSync(lock);
  }
}
