// From a command's name to what is known about it: a table entry, a script on disk, or nothing.

import { basename } from 'node:path';
import { words } from '../model/tables.js';
import { hole, holesIn, isFromSecretFile, isKnown, shown, withoutHoles } from '../shell/holes.js';
import { settingsOfShell } from '../shell/options.js';
import { runForeignCode } from './foreign-code.js';
import { interpreterOf, isShell } from './languages/shebang.js';
import type { Invocation } from './program.js';
import { programs } from './programs/index.js';
import { answerCacheQuestion } from './programs/runners/packages.js';
import { notePost, noteShipment } from './programs/services/shipping.js';
import { noteByName, onlyAsksForHelp, runUnlisted } from './programs/services/unlisted.js';

/** A program together with the word that named it, which may be a path. */
type Named = Invocation & { readonly command: string };

const DESTRUCTIVE_ARGUMENT =
  /^(-[a-zA-Z]?([rR]f|f[rR])[a-zA-Z]?|--(hard|no-preserve-root)|-delete|delete|destroy|drop|purge|of=\/dev\/.*|\/\*?)$/;
/** Asked this, a tool prints shell code that sets it up. */
const SETUP = new Set(
  words('init activate env shellenv hook export completion completions shell shell-init docker-env'),
);
const SETUP_PROGRAMS = new Set(
  words('ssh-agent dircolors lesspipe keychain gpg-agent dbus-launch getopt thefuck path_helper'),
);

export function dispatch(call: Named): void {
  if (!isKnown(call.name)) {
    runUnresolved(call);
    return;
  }
  const ranAsShell = call.command.includes('/') && runScript(call);
  if (!ranAsShell && onlyAsksForHelp(call)) return;
  noteByName(call);
  noteShipment(call);
  const program = entryFor(call.name) ?? entryFor(realName(call));
  // A project's own `scripts/install` is not the system's.
  if (program && !(ranAsShell && !/^(gradlew|mvnw)$/.test(call.name))) program(call);
  else if (!ranAsShell) runUnknown(call);
}

/** `python3.12`, `mkfs.ext4`, `RM` on macOS, and `curl.exe` under WSL are the programs they look like. */
function entryFor(name: string): ((call: Invocation) => void) | undefined {
  const plain = name.toLowerCase().replace(/\.exe$/, '');
  return (
    programs.get(name) ??
    programs.get(plain) ??
    programs.get(
      plain.replace(
        /(?<=^(python|pypy|perl|ruby|php|node))[\d.]+$|(?<=^(mkfs|newfs))[._].*|(?<=^(docker|git)-credential)-.*/,
        '',
      ),
    )
  );
}

function realName(call: Named): string {
  const target = call.command.includes('/') ? call.target(call.command) : undefined;
  return target?.resolved ? basename(target.path) : '';
}

/** Returns whether it was a shell script. */
function runScript(call: Named): boolean {
  let ranAsShell = false;
  const analyse = (code: string): void => {
    const interpreter = interpreterOf(code);
    ranAsShell = isShell(interpreter);
    if (ranAsShell) call.shell(code, { args: [call.command, ...call.args], settings: settingsOfShell(interpreter) });
    else runForeignCode(call, interpreter, code, call.command);
  };
  call.withScript(call.command, analyse, 'program');
  return ranAsShell;
}

function runUnresolved(call: Named): void {
  const kinds = holesIn(call.name).map(({ kind }) => kind);
  const wholly = withoutHoles(call.command) === '';
  if (wholly && call.evaluate(call.command)) return;
  // `eval "$(cat .env)"` and `eval "$(pyenv init -)"` set variables.
  if (kinds.every((kind) => kind === 'setup' || isFromSecretFile({ kind }))) return;
  const looksDestructive = call.args.some((arg) => DESTRUCTIVE_ARGUMENT.test(arg) || arg === call.facts.home);
  call.emit({
    kind: 'unknown',
    what: `runs ${shown(call.command)}, which cannot be resolved`,
    mayDestroy: looksDestructive || (wholly && call.args.length === 0),
  });
}

/** Nothing is known of it, except that it was handed these paths. */
function runUnknown(call: Invocation): void {
  runUnlisted(call);
  notePost(call);
  for (const arg of call.args) {
    const path = arg.replace(/^--[\w-]+=/, '');
    if (path.startsWith(`${call.facts.home}/.`) || path.startsWith(call.facts.stateDir))
      call.read(path, { takes: 'use' });
  }
  if (answerCacheQuestion(call)) return;
  if (
    call.piped === undefined &&
    (SETUP_PROGRAMS.has(call.name) || call.args.slice(0, 2).some((arg) => SETUP.has(arg)))
  ) {
    call.print(hole(`$(${call.name} ${call.args[0] ?? ''})`, 'setup'));
  }
}
