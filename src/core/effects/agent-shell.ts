// The shell that will run an agent's command, and the options that the user's start-up files give it.
import { basename } from 'node:path';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import { MAX_SCRIPT_BYTES } from '../shell/budget.js';
import { type Setting, settingsOfShell } from '../shell/options.js';

const STARTUP_FILES = { zsh: words('.zshenv .zprofile .zshrc'), bash: words('.bash_profile .bashrc') };
const SETS_OPTIONS = /^[ \t]*(shopt -s|setopt|unsetopt) ([\w \t]+)/gm;
/** Not every agent loads the start-up files, so only the options that make a glob reach further are taken from them. */
const WIDENING = /^(globstar(short)?|dotglob|globdots|nocaseglob|extendedglob)$/;

/** Agents run their commands in the user's shell if that is Bash or zsh, and otherwise in the system's. */
export function userShell({ env, home }: Pick<Facts, 'env' | 'home'>): string {
  const named = [env.CLAUDE_CODE_SHELL, env.SHELL].find((path) => /^(ba|z)sh\b/.test(basename(path ?? '')));
  return named ?? (home.startsWith('/Users/') ? 'zsh' : 'bash');
}

export function startingSettings(command: string, shell: string, { env, home, files }: Facts): Setting[] {
  const settings = settingsOfShell(shell);
  if (!/[*?[^]/.test(command)) return settings;
  const [folder, names] = settings.length > 0 ? [env.ZDOTDIR || home, STARTUP_FILES.zsh] : [home, STARTUP_FILES.bash];
  const startup = names.map((name) => files.text(`${folder}/${name}`, MAX_SCRIPT_BYTES) ?? '').join('\n');
  const options = [...startup.matchAll(SETS_OPTIONS)].flatMap(([, verb, listed = '']) =>
    words(listed.toLowerCase().replaceAll('_', '')).map((name) => (verb === 'unsetopt' ? `no${name}` : name)),
  );
  return [...settings, ...options.filter((name) => WIDENING.test(name)).map((name): Setting => [name, true])];
}
