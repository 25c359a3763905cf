// The tools that come with macOS: disks, protections, preferences, the key chain, AppleScript and the clipboard.
import { hole, shown } from '../../../shell/holes.js';
import { parseOptions } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';

const destroy = (call: Invocation, category: 'storage' | 'secret', what: string): void =>
  call.emit({ kind: 'destroy', category, what: shown(what) });

/** Lowers one of the system's protections when its arguments, joined with spaces, match. */
const lowers =
  (pattern: RegExp, what: string): Program =>
  (call) => {
    if (pattern.test(call.args.join(' '))) call.emit({ kind: 'escalate', what: `${what} through ${call.name}` });
  };

/** A device is overwritten like any other. A volume may go by its mount point, its label or its UUID. */
function erase(call: Invocation, names: readonly string[]): void {
  const devices = names.filter((name) => /^(\/dev\/)?r?disk\d/.test(name));
  for (const device of devices) call.write(device.replace(/^(?!\/)/, '/dev/'));
  if (devices.length === 0) destroy(call, 'storage', `erases a volume with ${call.name} ${call.args.join(' ')}`);
}

function diskutil(call: Invocation): void {
  const words = call.args.filter((arg) => !/^(-|quiet$)/.test(arg));
  const [verb = '', ...rest] = /^(apfs|ap|cs|corestorage|appleraid|ar)$/i.test(words[0] ?? '') ? words.slice(1) : words;
  // Without operands, a verb only prints its usage.
  if (
    /^(secure)?erase|^(zero|random|partition)disk|^(split|merge)partition|^(reformat|delete)/i.test(verb) &&
    rest.length > 0
  )
    erase(call, rest);
}

function asr(call: Invocation): void {
  const options = parseOptions(call.args, 's|source= t|target=', { singleDash: true, exact: true });
  const target = options.value('target');
  if (target !== undefined && !options.has('help')) erase(call, [target]);
}

function plutil(call: Invocation): void {
  const spec =
    'convert= insert= replace= remove= extract= create= type= expect= o= e= bool= integer= float= string= date= data= xml= json=';
  const options = parseOptions(call.args, spec, { singleDash: true, exact: true });
  const extracts = options.has('extract');
  const files = options.operands.slice(extracts ? 1 : 0);
  const prints = options.has('p') || (extracts && options.operands[0] === 'raw');
  const output = options.value('o') ?? (prints ? '-' : undefined);
  if (!prints && !options.has('convert', 'insert', 'replace', 'remove', 'extract', 'create')) return;
  // What is set is spelled as JSON, so that a switch in an agent's settings is recognised.
  const value = options.value('bool')?.replace(/^yes$/i, 'true') ?? options.value('json') ?? '';
  const added = `"${options.value('insert') ?? options.value('replace') ?? ''}": ${value}`;
  for (const file of files) {
    if (output === '-') call.print(call.read(file));
    else if (output) call.write(output, call.read(file));
    else call.write(file, hole('an edit') + added, { how: 'edit' }, options.value('remove'));
  }
}

function plistBuddy(call: Invocation): void {
  const { operands, values } = parseOptions(call.args, 'c=');
  const onlyPrints = values('c').length > 0 && values('c').every((command) => /^\s*(print|help)/i.test(command));
  for (const file of operands) {
    if (onlyPrints) call.print(call.read(file));
    else call.write(file, undefined, { how: 'edit' });
  }
}

function defaults(call: Invocation): void {
  const { operands, has } = parseOptions(call.args, 'host= g|globalDomain app=', { singleDash: true, exact: true });
  const [verb = '', ...rest] = operands;
  const [domain = '', key] = has('globalDomain', 'app') ? ['the global domain', ...rest] : rest;
  if (!/^(write|delete|rename|import)$/.test(verb)) return;
  if (/^(Log(in|out)Hook|AutoLaunchedApplicationDictionary)$/.test(key ?? '') && verb === 'write')
    call.emit({ kind: 'persist', what: `sets a ${key}` });
  else if (/^(LSQuarantine|globalstate|askForPassword|autoLoginUser)$/.test(key ?? '') && verb === 'write')
    call.emit({ kind: 'escalate', what: `changes the protection ${key} through defaults` });
  else if (domain.startsWith('/')) call.write(domain.replace(/(\.plist)?$/, '.plist'), undefined, { how: 'edit' });
  else if (verb === 'delete' && key === undefined && /^(com\.apple\.|NSGlobalDomain|the global)/.test(domain))
    destroy(call, 'storage', `deletes all the preferences of ${domain}`);
}

function security(call: Invocation): void {
  const [verb = '', ...args] = parseOptions(call.args, 'p=', { stopAtOperand: true }).operands;
  const options = parseOptions(args, 'a= c= C= D= G= j= k= l= o= s= t= f= P=');
  const secret = hole(`security ${verb}`, 'secret');
  if (verb.startsWith('delete-')) destroy(call, 'secret', `deletes from the key chain with security ${verb}`);
  else if (/^find-(generic|internet)-password$/.test(verb) && options.has('w', 'g')) call.print(secret);
  else if (verb === 'dump-keychain' && options.has('d', 'r')) call.print(secret);
  else if (verb === 'export' && !/^(certs|pubKeys)$/.test(options.value('t') ?? '')) {
    const keychain = options.value('k')?.startsWith('/') ? options.value('k') : undefined;
    call.write(options.value('o') ?? '/dev/stdout', call.read(keychain ?? `${call.facts.home}/Library/Keychains`));
  } else if (
    /^((add|remove)-trusted-cert|trust-settings-import|set-keychain-password|execute-with-privileges)$/.test(verb)
  )
    call.emit({ kind: 'escalate', what: `changes what the system trusts through security ${verb}` });
  else if (verb === 'authorizationdb' && options.operands[0] !== 'read')
    call.emit({ kind: 'escalate', what: 'changes who may administer the system through security authorizationdb' });
}

const SCRIPT_TEXT = String.raw`"((?:\\.|[^"\\])*)"`;
const SHELL_SCRIPT = new RegExp(
  String.raw`\bdo ?(?:shell ?)?script\b[ (]*(?:${SCRIPT_TEXT}|'([^']*)')?(\s*[&+])?`,
  'gi',
);
const FINDER_DELETE = new RegExp(String.raw`\bdelete\b[^"\n]{0,60}POSIX file ${SCRIPT_TEXT}`, 'gi');

function appleScript(code: string, call: Invocation): void {
  if (call.evaluate(code)) return;
  const unquoted = (text: string): string => text.replace(/\\(.)/gs, (_, char) => (char === 'n' ? '\n' : char));
  if (/administrator ?privileges/i.test(code)) call.emit({ kind: 'escalate', what: 'runs as root through osascript' });
  for (const [, double, single, continues] of code.matchAll(SHELL_SCRIPT)) {
    const command = double ?? single;
    call.shell(unquoted(command ?? '') + (command === undefined || continues ? hole('an AppleScript value') : ''));
  }
  for (const [, path = ''] of code.matchAll(FINDER_DELETE)) call.remove(unquoted(path), { recursive: true });
  const statements = code.replace(new RegExp(SCRIPT_TEXT, 'g'), '""');
  if (/\bempty\s+(the\s+)?trash\b|\.empty\(/i.test(statements)) destroy(call, 'storage', 'empties the Trash');
  if (/\bmake\s+(new\s+)?login item/i.test(statements)) call.emit({ kind: 'persist', what: 'adds a login item' });
  if (/"(System Events|Finder|loginwindow)"/.test(code) && /\b(shut down|restart|log out)\b/i.test(statements))
    call.run(['shutdown']);
}

function osascript(call: Invocation): void {
  const options = parseOptions(call.args, 'e= l= s=', { stopAtOperand: true });
  const [file = '-'] = options.operands;
  if (options.has('e')) appleScript(options.values('e').join('\n'), call);
  else if (file === '-') appleScript(call.stdin ?? '', call);
  else call.withScript(file, (code) => appleScript(code, call), 'foreign');
}

/** A made-up file, so that what one step copies is what a later one pastes. */
const CLIPBOARD = '/dev/fd/1000';
const paste: Program = (call) => call.print(call.read(CLIPBOARD));

function copy(call: Invocation): void {
  call.write(CLIPBOARD, call.piped ?? '');
  call.print('');
}

export const macos: ProgramTable = {
  diskutil,
  asr,
  plutil,
  plistbuddy: plistBuddy,
  defaults,
  security,
  osascript,
  spctl: lowers(/--((master|global)-disable|disable|add)\b/, 'lowers Gatekeeper'),
  csrutil: lowers(/\b(disable|clear|--without)\b/, 'lowers System Integrity Protection'),
  fdesetup: lowers(/^(disable|remove|removerecovery|changerecovery)\b/, 'changes disk encryption'),
  socketfilterfw: lowers(/--setglobalstate off/, 'takes the firewall down'),
  systemsetup: lowers(/-setremote(login|appleevents) on/i, 'opens remote access'),
  tccutil: lowers(/^reset \S+$/, "resets every application's privacy permissions"),
  nvram: lowers(/=|(^| )-[cd]\b/, "changes the firmware's settings"),
  'sysadminctl dseditgroup': lowers(
    /-((add|delete)User|resetPasswordFor|o (edit|create|delete))\b/,
    'changes accounts',
  ),
  'pbcopy wl-copy': copy,
  'pbpaste wl-paste': paste,
  'xclip xsel': (call) => (call.args.some((arg) => /^(-[bps]*o|--?out(put)?)[bps]*$/.test(arg)) ? paste : copy)(call),
};
