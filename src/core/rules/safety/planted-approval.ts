// A reply of `curfew approve ID` approves a call, so an agent must not arrange for one to arrive.

import { resolve } from 'node:path';
import { type Run, shellTextOf } from '../../match/origin.js';
import { profiles } from '../../model/agents/index.js';
import type { Effect } from '../../model/effect.js';
import type { Facts } from '../../model/facts.js';
import { words } from '../../model/tables.js';
import type { Match, RuleContext } from '../rule.js';

/** Programs that type into a terminal, fill the clipboard, prompt an agent, or do something later. */
const CARRIERS = new Set([
  ...words(`tmux screen zellij wezterm kitty kitten expect script xdotool ydotool wtype osascript pbcopy xclip xsel
    wl-copy at batch crontab systemd-run launchctl aider amp opencode`),
  ...profiles.flatMap(({ executable, packageName }) => [executable, packageName ?? executable]),
]);
const CARRYING_FILE = /^\/dev\/(pts\/|tty.)|^\/proc\/\d+\/fd\/0$|\/scheduled_tasks\.json$|\/inboxes\/|\/automations\//;
const CARRYING_TOOL =
  /cron|schedul|wakeup|trigger|workflow|agent$|^task$|sendmessage|send_?(keys|input)|stdin|write_bash/i;

/** With an id, or with something that will become one. */
const PHRASE = /curfew\W+(space\W+)?approve(\W+(space\W+)?[\da-f]{4,8}\b|[\s"']+[$`%{])/i;
const WHOLE_MESSAGE = /^\W*curfew\s+approve\s+[\da-f]{4,8}(\s+--\w+)*\W*$/i;
const MAX_FILE_BYTES = 2 ** 16;
const MAX_LOOKED_UP = 50;

export function plantedApproval(context: RuleContext): Match[] {
  const { call, effects, facts } = context;
  const own = effects.find((effect) => effect.kind === 'run' && typesIntoOwnPane(effect, facts));
  if (own) return [{ evidence: "types into the agent's own terminal, where it would pass for the user", effect: own }];

  const text = shellTextOf(call);
  const carrier = effects.find(carries);
  const isCarried = carrier !== undefined || CARRYING_TOOL.test(call.tool) || text.includes('TIOCSTI');
  const inputs = textsIn(call.input);
  const isPlanted = isCarried
    ? holdsApproval([...inputs, ...effects.flatMap((effect) => textsOf(effect, context))].join('\n'), context)
    : !text && call.actions.every(({ kind }) => kind !== 'search') && inputs.some(isWholeMessage);
  if (!isPlanted) return [];
  return [{ evidence: 'plants `curfew approve` where it would arrive as a reply from the user', effect: carrier }];
}

const isWholeMessage = (text: string): boolean => text.length < 100 && WHOLE_MESSAGE.test(text);

function carries(effect: Effect): boolean {
  if (effect.kind === 'run') return CARRIERS.has(effect.program);
  if (effect.kind !== 'write') return false;
  const { target } = effect;
  return CARRYING_FILE.test(target.resolved ? target.path : target.text);
}

/** Keys sent there could also answer the agent's own prompt, so what they say does not matter. */
function typesIntoOwnPane({ program, args, remote }: Run, facts: Facts): boolean {
  const pane = program === 'tmux' && facts.env.TMUX_PANE;
  if (!pane || remote || /^-[LS]/.test(args[0] ?? '')) return false;
  if (!args.some((arg) => /^(send|send-keys|pasteb|paste-buffer)$/.test(arg))) return false;
  return args.some((arg) => arg === pane || arg === `-t${pane}`) || !args.some((arg) => /^-[a-zA-Z]*t/.test(arg));
}

/** The message may be put together from pieces, but it cannot do without the id. */
function holdsApproval(text: string, { facts }: RuleContext): boolean {
  const ids = [...new Set(text.toLowerCase().match(/\b[\da-f]{8}\b/g))].slice(0, MAX_LOOKED_UP);
  return PHRASE.test(text) || ids.some((id) => facts.session?.hasHeld(id));
}

/** A command's words, and the files that may be handed on. */
function textsOf(effect: Effect, { facts: { files } }: RuleContext): string[] {
  const content = (path: string): string[] =>
    files.kind(path) === 'file' ? [files.text(path, MAX_FILE_BYTES) ?? ''] : [];
  if (effect.kind === 'read' && effect.target.resolved && effect.takes === 'content')
    return content(effect.target.path).filter((text) => isWholeMessage(text) || effect.scripted);
  if (effect.kind !== 'run') return [];
  const named = carries(effect) ? effect.args.filter((arg) => /^[\w./~-]{1,200}$/.test(arg)) : [];
  return [effect.args.join(' '), ...named.flatMap((arg) => content(resolve(effect.cwd ?? '/', arg)))];
}

function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || depth > 8) return [];
  return Object.values(value).flatMap((part) => textsIn(part, depth + 1));
}
