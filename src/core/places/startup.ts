import { isWithin } from '../../base/paths.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import { zoneOf } from './zones.js';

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
