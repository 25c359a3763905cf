// Trapped calls on files: refused early with a reason, or logged and left to the kernel.
import { constants, existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { attempt } from '../../../base/errors.js';
import { onDisk } from '../../../base/file-names.js';
import { isWithin } from '../../../base/paths.js';
import { profiles } from '../../../core/model/agents/index.js';
import { diskFiles } from '../../../state/facts/files.js';
import { HUSKY } from '../git-config.js';
import { WRITE_FLAGS } from '../kernel/filter.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import { O_PATH } from '../kernel/syscall.js';
import { refTips } from '../later-code.js';
import type { Objection } from '../observation.js';
import { projectRepository } from '../view/git.js';
import { OTHERS_TEMP_FILE, RUNS_LATER } from '../view/objections.js';
import { watchedAt } from '../view/watched.js';
import { AT_FDCWD, type Caller, type Resolved } from './caller.js';
import type { Handlers, Supervision } from './handlers.js';
import { isAgent, isGit, isGitCheckingOut } from './programs.js';
import { type Changer, inodeOf } from './protocol.js';
import { judgeRead } from './reads.js';
import { contentOf, deleteFromOutside, reviewGitConfig, reviewPreferences, saveInPlace } from './saves.js';

const RENAME_EXCHANGE = 2;
const AT_REMOVEDIR = 0x200;
const O_TMPFILE = 0o20000000;
/** The modes of `fallocate` that free space or move it about. */
const FREES_SPACE = 0x02 | 0x08 | 0x20;
const BLOCK_BYTES = 512;
/** Thousands of files change in these at once, and the log names only the folder. */
const BULK_FOLDER = /^.*?\/(\.git|node_modules|__pycache__|\.venv)(?=\/)/;

/** Programs write these beside what they use, on their own, and do without them. */
const INCIDENTAL = [
  /\/(\.git-credentials\.lock|\.claude\.json\.[^/]+|\.\w+_history|\.lesshst|\.viminfo\w*|\.zcompdump[^/]*|__pycache__(\/.*)?)$/,
  // Records of use and of checks for updates.
  /\/\.global-cache(-journal)?$|\/\.config\/(configstore|go|[\w-]+-nodejs)(\/|$)|\/\.local\/state(\/|$)|\/\.rustup\/tmp/,
  // An agent adds its local settings to what git ignores.
  /\/\.config\/git(\/ignore)?$/,
  // A desktop's business.
  /\/\.local\/share\/applications(\/|$)|\/\.config\/(chromium|google-chrome[\w-]*)(\/Crash Reports.*)?$|\/\.pki$/,
  /\/\.(config|local|local\/share)$|\/_tmp_\d+_\w+$/,
];

/** An editor writes a file under a passing name first, and if it cannot, writes the file itself. */
const finalNameOf = (path: string): string => path.replace(/(?<=[^/])\.tmp\.\d+\.\w+$/, '');

type Change = 'write' | 'delete';

export function fileHandlers(supervision: Supervision): Handlers {
  const { rules, reporter, assignment, bulkFolders, ownSockets, facts, plugins, tempFiles } = supervision;
  const { policy, layout } = assignment;
  const measuresDisk = policy.resources.maxDiskGb !== undefined;
  const agent = profiles.find(({ name }) => name === assignment.agent);
  // Where the user has sent the output, which `> /dev/stdout` opens again.
  const outputs = [1, 2].map((fd) => readlinkSync(`/proc/self/fd/${fd}`));
  /** Curfew makes a granted folder, to have something to mount. The program's own `mkdir` must not fail for that. */
  const unclaimed = new Set(policy.run.writable.map(facts.files.realPath));
  const undoRoots = [...facts.projectRoots, ...policy.scope, ...policy.run.writable.map(facts.files.realPath)];
  let untouchedRepository = projectRepository(facts);

  function judge(
    act: Change,
    file: Resolved,
    found: Objection | undefined,
    caller: Caller,
    isFolder?: boolean,
  ): Answer {
    const { path } = file;
    if (!path.startsWith('/') || /^\/(proc|dev(?!\/shm))\//.test(path)) return 'continue';
    // In observe mode it goes ahead whatever is said against it.
    if (!reporter.enforced) noteForUndo(path);
    const objection = found && rules.isTracked(path) && isGitCheckingOut(caller.pid, rules) ? undefined : found;
    if (objection) {
      const refused = { act, target: path, pid: caller.pid, isFolder };
      const final = finalNameOf(path);
      if (final !== path)
        return rules.toWrite(final)
          ? reporter.refuse({ ...refused, target: final }, objection)
          : reporter.refuseQuietly(refused);
      return INCIDENTAL.some((name) => name.test(path))
        ? reporter.refuseQuietly(refused)
        : reporter.refuse(refused, objection);
    }
    const byPlugin = plugins.judgeChange(act, path, caller);
    if (byPlugin) return reporter.refuseFor(byPlugin);
    record(act, file, caller, isFolder);
    return 'continue';
  }

  function record(act: Change, { path, exists }: Resolved, caller: Caller, isFolder?: boolean): void {
    if (untouchedRepository && isWithin(path, untouchedRepository)) {
      reporter.send({ kind: 'history', tips: refTips(untouchedRepository, facts.env) });
      untouchedRepository = undefined;
    }
    if (!exists && rules.placeOf(path).shared) tempFiles.noteMade(path);
    if (!isFolder) noteLaterCode(path, caller);
    noteForUndo(path);
    const isInProject = facts.projectRoots.some((root) => isWithin(path, root));
    const bulk = BULK_FOLDER.exec(path)?.[0] ?? bulkFolders.find((folder) => !isInProject && isWithin(path, folder));
    // Only an empty folder can be removed, and programs find out whether one is by trying.
    if (!bulk && act === 'delete' && diskFiles().kind(path) === 'directory') return;
    const change = bulk ? ({ act: 'write', target: `${bulk}/` } as const) : { act, target: path };
    if (reporter.isNews(change.target, change.act))
      reporter.observe({ ...change, refused: false, ...(!bulk && !exists && { creates: true }), pid: caller.pid });
  }

  function noteForUndo(path: string, isReplaced?: boolean): void {
    if (undoRoots.some((root) => isWithin(path, root) || isWithin(root, path)))
      reporter.mayHaveChanged({ path: BULK_FOLDER.exec(path)?.[0] ?? path, isReplaced });
  }

  /** A change to a file's content or mode shows under each of its hard links. */
  function noteOtherNames({ path, exists }: Resolved): void {
    const stats = exists ? attempt(() => lstatSync(onDisk(path))) : undefined;
    if (stats?.isFile() && stats.nlink > 1) reporter.mayHaveChanged({ inode: inodeOf(stats) });
  }

  function noteLaterCode(path: string, caller: Caller): void {
    const [root, kind] = watchedAt(layout.watched, path) ?? [];
    if (!root && !rules.steersMadeRepository(path)) return;
    const whole = root && (kind === 'cache' || kind === 'agent') ? root : path;
    const by = kind === 'cache' ? 'other' : changerOf(caller);
    if (reporter.isNews(`touched by ${by}: ${whole}`)) reporter.send({ kind: 'touched', path: whole, by });
  }

  const changerOf = ({ pid }: Caller): Changer =>
    isGit(pid, rules) ? 'git' : isAgent(pid, agent?.name) ? 'agent' : 'other';

  /** For a change that leaves nothing of what was there. */
  function toDestroy({ path, exists }: Resolved): Objection | undefined {
    if (!exists || !rules.placeOf(path).shared) return undefined;
    const root = facts.tempRoots.findLast((temp) => isWithin(path, temp)) ?? '';
    return tempFiles.isOthers(path, root) ? OTHERS_TEMP_FILE : undefined;
  }

  function write(file: Resolved, caller: Caller, flags: number): Answer {
    if (measuresDisk) reporter.wrote({ ...caller.process, path: file.path, created: !file.exists });
    if (outputs.includes(file.path)) return 'continue';
    const objection = rules.toWrite(file.path) ?? (flags & constants.O_TRUNC ? toDestroy(file) : undefined);
    const answer = judge('write', file, objection, caller);
    if (answer === 'continue') noteOtherNames(file);
    return answer;
  }

  function open(caller: Caller, folder: number, name: bigint, flags: number): Answer {
    // A file without a name is judged when it is given one.
    if (flags & (O_PATH | O_TMPFILE)) return 'continue';
    const file = caller.resolve(folder, caller.string(name), !(flags & (constants.O_NOFOLLOW | constants.O_EXCL)));
    if (flags & WRITE_FLAGS)
      return flags & constants.O_CREAT || isThere(file) ? write(file, caller, flags) : 'continue';
    // The folders that lead to what is allowed can be listed, and show nothing else.
    const isEmptyApproach = file.exists && (flags & constants.O_DIRECTORY || rules.isApproach(file.path));
    return file.path.startsWith('/') && !isEmptyApproach ? judgeRead(file, caller, supervision) : 'continue';
  }

  /** Something hidden is missing inside and there outside. */
  const isThere = ({ path, exists }: Resolved): boolean => exists || existsSync(path);

  // The kernel's own answer to a name that is taken or missing is the one that programs expect.

  function makeFolder(caller: Caller, file: Resolved): Answer {
    const { path } = file;
    if (file.exists) return unclaimed.delete(path) && attempt(() => readdirSync(path).length) === 0 ? 0 : 'continue';
    rules.noteNewFolder(path);
    return judge('write', file, rules.toMakeFolder(path), caller, true);
  }

  const makeNode = (caller: Caller, file: Resolved): Answer =>
    file.exists ? 'continue' : judge('write', file, rules.toPutInPlace(file.path), caller);

  function remove(caller: Caller, file: Resolved, isFolder: boolean): Answer {
    const { path } = file;
    if (!isThere(file)) return 'continue';
    if (!reporter.enforced || !rules.isHeldByMount(path))
      return judge('delete', file, rules.toDelete(path) ?? (isFolder ? undefined : toDestroy(file)), caller, isFolder);
    const answer = judge('delete', file, undefined, caller, isFolder);
    if (answer !== 'continue') return answer;
    const failure = deleteFromOutside(path, isFolder);
    if (failure === 0) rules.forget(path);
    return failure;
  }

  function link(caller: Caller, from: Resolved, to: Resolved): Answer {
    // A second name would be a way round what no mount protects.
    const { tracked, objection } = rules.placeOf(from.path);
    if (tracked) return judge('write', from, objection, caller);
    noteLaterCode(from.path, caller);
    if (ownSockets.has(from.path)) ownSockets.add(to.path);
    if (measuresDisk) reporter.wrote({ ...caller.process, path: to.path });
    return makeNode(caller, to);
  }

  function move(caller: Caller, from: Resolved, to: Resolved, flags = 0): Answer {
    if (!isThere(from)) return 'continue';
    const isGitSaving = from.path === `${to.path}.lock` && rules.isGitConfig(to.path) && flags === 0;
    if (isGitSaving && (rules.isMountedGitConfig(to.path) || !rules.toDelete(to.path)))
      return saveGitConfig(caller, from, to);
    const exchanges = flags & RENAME_EXCHANGE;
    const leaving =
      (exchanges ? rules.toPutInPlace(from.path) : undefined) ?? rules.toMoveAway(from.path) ?? toDestroy(from);
    const answer = leaving ? judge('delete', from, leaving, caller) : 'continue';
    if (answer !== 'continue') return answer;
    if (!exchanges && rules.placeOf(to.path).preferences && isAgent(caller.pid, agent?.name))
      return savePreferences(caller, from, to);
    if (ownSockets.has(from.path)) ownSockets.add(to.path);
    if (measuresDisk) reporter.wrote({ ...caller.process, path: to.path, movedFrom: from.path });
    const objection =
      rules.toPutInPlace(to.path) ?? toDestroy(to) ?? (exchanges ? rules.toMoveAway(to.path) : undefined);
    const left = objection || exchanges || leaving ? 'continue' : judge('delete', from, undefined, caller);
    const arrived = left === 'continue' ? judge('write', to, objection, caller) : left;
    // The log does not always name the source: not in an exchange, nor beside an objection that is overruled.
    if (arrived === 'continue' && (exchanges || objection)) noteForUndo(from.path, true);
    return arrived;
  }

  /** `content` has been reviewed. A mounted file cannot be replaced from inside, so it is written from here. */
  function save(caller: Caller, from: Resolved, to: Resolved, content: Buffer, isMounted: boolean): Answer {
    const answer = judge('write', to, undefined, caller);
    if (answer !== 'continue' || !reporter.enforced || !isMounted) return answer;
    saveInPlace(content, from.path, to.path);
    return 0;
  }

  function saveGitConfig(caller: Caller, lock: Resolved, config: Resolved): Answer {
    const content = contentOf(lock.path);
    const objection = rules.toDelete(lock.path) ?? (content && reviewGitConfig(content, config.path));
    if (objection || !content) return judge('write', config, objection ?? RUNS_LATER, caller);
    if (/hookspath/i.test(content.toString()) && !/hookspath/i.test(`${contentOf(config.path)}`))
      reporter.announce(
        config.path,
        `Husky's hooks were switched on, so git will run what is in ${HUSKY} outside too.`,
      );
    return save(caller, lock, config, content, rules.isMountedGitConfig(config.path));
  }

  function savePreferences(caller: Caller, from: Resolved, to: Resolved): Answer {
    const content = contentOf(from.path);
    if (!content || !agent) return judge('write', to, rules.toWrite(to.path), caller);
    const { objection, answers = [] } = reviewPreferences(content, to.path, agent);
    if (objection) return judge('write', to, objection, caller);
    if (answers.length > 0)
      reporter.announce(to.path, `${agent.name} saved ${answers.join(', ')} in ${to.path}, which holds outside too.`);
    return save(caller, from, to, content, to.exists && !rules.placeOf(to.path).tracked);
  }

  /** The mounts alone say whether it may. */
  function changeMode(caller: Caller, folder: number, name: Buffer = Buffer.alloc(0)): Answer {
    const file = attempt(() => caller.resolve(folder, name, true));
    if (!file) return 'continue';
    noteForUndo(file.path);
    noteOtherNames(file);
    return 'continue';
  }

  /** It takes its space at once, so no sample could come in time. The main thread knows how much is left. */
  function allocate(call: TrappedCall, caller: Caller): Answer | undefined {
    const stats = attempt(() => statSync(`/proc/${caller.thread}/fd/${call.integer(0)}`));
    if (!stats?.isFile() || call.integer(1) & FREES_SPACE) return 'continue';
    const [offset, length] = [Number(call.pointer(2)), Number(call.pointer(3))];
    const bytes = Math.min(length, Math.max(0, offset + length - stats.blocks * BLOCK_BYTES));
    reporter.flush();
    reporter.send({ kind: 'allocate', id: call.id, pid: caller.pid, bytes });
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
    creat: (call, caller) => open(caller, AT_FDCWD, call.pointer(0), constants.O_CREAT | constants.O_TRUNC),
    truncate: (call, caller) => open(caller, AT_FDCWD, call.pointer(0), constants.O_TRUNC),
    fallocate: allocate,
    chmod: (call, caller) => changeMode(caller, AT_FDCWD, caller.string(call.pointer(0))),
    fchmod: (call, caller) => changeMode(caller, call.integer(0)),
    fchmodat: (call, caller) => changeMode(caller, call.integer(0), caller.string(call.pointer(1))),
    fchmodat2: (call, caller) => changeMode(caller, call.integer(0), caller.string(call.pointer(1))),
    setxattr: (call, caller) => changeMode(caller, AT_FDCWD, caller.string(call.pointer(0))),
    lsetxattr: (call, caller) => changeMode(caller, AT_FDCWD, caller.string(call.pointer(0))),
    fsetxattr: (call, caller) => changeMode(caller, call.integer(0)),
    mkdir: (call, caller) => makeFolder(caller, named(call, caller, 0)),
    mkdirat: (call, caller) => makeFolder(caller, at(call, caller, 1)),
    mknod: (call, caller) => makeNode(caller, named(call, caller, 0)),
    mknodat: (call, caller) => makeNode(caller, at(call, caller, 1)),
    symlink: (call, caller) => makeNode(caller, named(call, caller, 1)),
    symlinkat: (call, caller) => makeNode(caller, at(call, caller, 2)),
    link: (call, caller) => link(caller, named(call, caller, 0), named(call, caller, 1)),
    linkat: (call, caller) => link(caller, at(call, caller, 1), at(call, caller, 3)),
    unlink: (call, caller) => remove(caller, named(call, caller, 0), false),
    rmdir: (call, caller) => remove(caller, named(call, caller, 0), true),
    unlinkat: (call, caller) => remove(caller, at(call, caller, 1), (call.integer(2) & AT_REMOVEDIR) !== 0),
    rename: (call, caller) => move(caller, named(call, caller, 0), named(call, caller, 1)),
    renameat: (call, caller) => move(caller, at(call, caller, 1), at(call, caller, 3)),
    renameat2: (call, caller) => move(caller, at(call, caller, 1), at(call, caller, 3), call.integer(4)),
  };
}

function withoutFinalSlash(name: Buffer): Buffer {
  const end = name.findLastIndex((byte) => byte !== 0x2f);
  return end < 0 ? name : name.subarray(0, end + 1);
}
