// Landlock repeats what the mounts say about writing, and adds what mounts cannot say: execution, sockets, signals.
import { closeSync, fstatSync, openSync } from 'node:fs';
import { mustCall, O_PATH, struct, syscall } from './syscall.js';

/** The first ABI with each feature. ABI 1 cannot allow a rename between folders, so it is of no use here. */
export const LANDLOCK_ABI = { files: 2, truncate: 3, scopes: 6, sockets: 9 };

const EXECUTE = 1 << 0;
const WRITE_FILE = 1 << 1;
/** From removing a folder to moving between folders. */
const CHANGE_FOLDER = 0x3ff0;
const TRUNCATE = 1 << 14;
const RESOLVE_UNIX = 1 << 16;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS = 3;
const CREATE_RULESET_VERSION = 1;
const RULE_PATH_BENEATH = 1;

export interface LandlockRules {
  readonly write: readonly string[];
  /** Everything may be executed if there is no list. */
  readonly execute?: readonly string[];
  /** Sockets served from outside. Those served from inside need no rule. */
  readonly sockets: readonly string[];
}

/** 0 where Landlock is absent or switched off. */
export const landlockAbi = (): number => Math.max(0, syscall('landlock_create_ruleset', 0, 0, CREATE_RULESET_VERSION));

/** Restricts the calling thread and whatever it starts, as far as this kernel can. */
export function applyLandlock(rules: LandlockRules): void {
  const abi = landlockAbi();
  if (abi < LANDLOCK_ABI.files) return;
  const write = WRITE_FILE | CHANGE_FOLDER | (abi >= LANDLOCK_ABI.truncate ? TRUNCATE : 0);
  const execute = rules.execute ? EXECUTE : 0;
  const sockets = abi >= LANDLOCK_ABI.sockets ? RESOLVE_UNIX : 0;
  const attributes = struct(
    write | execute | sockets,
    0,
    abi >= LANDLOCK_ABI.scopes ? SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS : 0,
  );
  const ruleset = mustCall('landlock_create_ruleset', attributes, attributes.length, 0);
  for (const path of rules.write) allow(ruleset, path, write);
  for (const path of rules.execute ?? []) allow(ruleset, path, execute);
  for (const path of sockets ? rules.sockets : []) allow(ruleset, path, sockets);
  // `> /dev/stdout` opens the user's file again. Pipes take no rule and need none, so failure is expected.
  for (const output of [1, 2]) syscall('landlock_add_rule', ruleset, RULE_PATH_BENEATH, rule(output, write));
  mustCall('landlock_restrict_self', ruleset, 0);
  closeSync(ruleset);
}

const rule = (fd: number, rights: number): Buffer =>
  struct(fstatSync(fd).isDirectory() ? rights : rights & ~CHANGE_FOLDER, fd);

function allow(ruleset: number, path: string, rights: number): void {
  let fd: number;
  try {
    fd = openSync(path, O_PATH);
  } catch {
    return; // What cannot be reached needs no right.
  }
  mustCall('landlock_add_rule', ruleset, RULE_PATH_BENEATH, rule(fd, rights));
  closeSync(fd);
}
