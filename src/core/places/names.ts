import { isWithin } from '../../base/paths.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import type { Target } from '../model/target.js';
import { zoneOf } from './zones.js';

/** Every spelling under which a target may be recognised. Places are judged by name, whether or not they exist. */
export const spellingsOf = (target: Target): string[] =>
  target.resolved ? (target.alias ? [target.path, target.alias] : [target.path]) : [target.text];

/** A path as people write it: relative inside the project, with `~` below the home folder. */
export function display(
  target: Target,
  { home, projectRoots }: { home: string; projectRoots: readonly string[] },
): string {
  if (!target.resolved) return target.text;
  const [project] = projectRoots;
  if (project && target.path.startsWith(`${project}/`)) return target.path.slice(project.length + 1);
  return target.path === home || target.path.startsWith(`${home}/`)
    ? `~${target.path.slice(home.length)}`
    : target.path;
}

/** Tests whether a path is, or lies below, one of `entries` in any folder. macOS ignores letter case, so this does. */
export function anywhere(entries: readonly string[]): (path: string) => boolean {
  const wanted = new RegExp(`(^|/)(${entries.map((entry) => entry.replace(/[^\w/ -]/g, '\\$&')).join('|')})(/|$)`, 'i');
  return (path) => wanted.test(path);
}

const IN_HOME =
  words(`.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
  .zlogout .cshrc .tcshrc .kshrc .xinitrc .xprofile .xsession .pam_environment .gitconfig .config/git/config
  .config/fish/config.fish .config/fish/conf.d .config/fish/functions .config/autostart .config/systemd .config/environment.d
  .local/share/systemd .ssh/config .ssh/rc .ssh/authorized_keys .ssh/authorized_keys2 Library/LaunchAgents`);
const SCHEDULED =
  /^(\/private)?\/(etc\/(cron|profile|systemd|init\.d|rc\.local|sudoers|ld\.so)|var\/(spool\/cron|at))|^\/Library\/Launch/;

/** Files that the system, a shell or git will run or obey later, outside any agent's session. */
export function runsLater(path: string, facts: Facts): boolean {
  if (/\/\.git\/(modules\/.+\/)?hooks(\/|$)/i.test(path))
    return !path.endsWith('.sample') && zoneOf(path, facts) !== 'temp';
  const lower = path.toLowerCase();
  return SCHEDULED.test(path) || IN_HOME.some((entry) => isWithin(lower, `${facts.home}/${entry}`.toLowerCase()));
}
