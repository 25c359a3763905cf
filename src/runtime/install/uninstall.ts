// Goes by the record of the installation, so that the stand-alone unhook script can do the same.
import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { adapterNamed } from '../../guard/agents/index.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { readInstallation, writeInstallation } from '../../state/installation/record.js';
import { readSettings, saveSettings, withoutHooks } from './settings-file.js';
import { updateTrust } from './trust.js';

/** Returns whether the file had any of Curfew's hooks. The scripts stay, because running sessions may still call them. */
export function uninstall(stateDir: string, file: string): boolean {
  const installation = readInstallation(stateDir);
  const registration = installation?.registrations.find((other) => other.file === file);
  const current = readSettings(file, true);
  const edited = current && withoutHooks(current, shimPathIn(stateDir), registration?.found ?? []);

  // The record goes first: that is how a running session's hook knows this change for the user's own.
  if (installation) {
    const registrations = installation.registrations.filter((other) => other !== registration);
    writeInstallation(stateDir, { ...installation, registrations });
  }
  if (current === undefined || edited === undefined || edited === current) return false;
  try {
    if (edited === registration?.createdAs && lstatSync(file).isFile()) rmSync(file);
    else saveSettings(file, edited);
  } catch (error) {
    if (installation) writeInstallation(stateDir, installation);
    throw error;
  }
  const settings = adapterNamed(registration?.agent ?? '')?.settings;
  const edit = { file, shim: shimPathIn(stateDir), before: current, after: edited };
  if (settings) updateTrust(settings, { ...edit, createdTrust: registration?.createdTrust });
  if (registration?.createdFolder && readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  return true;
}
