// Goes by the record of the installation, so that the stand-alone unhook script can do the same.

import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { adapterNamed } from '../../guard/agents/index.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { type Registration, readInstallation, writeInstallation } from '../../state/installation/record.js';
import { ownFilesBeside } from './hook-files.js';
import { readSettings, saveSettings, withoutHooks } from './settings-file.js';
import { updateTrust } from './trust.js';

/** Returns whether there were any hooks. The hook's script stays, because running sessions may still call it. */
export function uninstall(stateDir: string, file: string): boolean {
  const installation = readInstallation(stateDir);
  const registration = installation?.registrations.find((other) => other.file === file);
  const remove = file.endsWith('.json') ? entriesRemover(file, shimPathIn(stateDir), registration) : filesRemover(file);

  // The record goes first: that is how a running session's hook knows this change for the user's own.
  if (installation) {
    const registrations = installation.registrations.filter((other) => other !== registration);
    writeInstallation(stateDir, { ...installation, registrations });
  }
  if (!remove) return false;
  try {
    remove.hooks();
  } catch (error) {
    if (installation) writeInstallation(stateDir, installation);
    throw error;
  }
  remove.trust?.();
  if (registration?.createdFolder && readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  return true;
}

interface Remover {
  hooks(): void;
  trust?(): void;
}

function filesRemover(file: string): Remover | undefined {
  const paths = ownFilesBeside(file);
  if (paths.length === 0) return undefined;
  return {
    hooks() {
      for (const path of paths) rmSync(path);
    },
  };
}

function entriesRemover(file: string, shim: string, registration: Registration | undefined): Remover | undefined {
  const before = readSettings(file, true);
  const after = before && withoutHooks(before, shim, registration?.found ?? []);
  if (before === undefined || after === undefined || after === before) return undefined;
  const settings = adapterNamed(registration?.agent ?? '')?.settings;
  return {
    hooks() {
      if (after === registration?.createdAs && lstatSync(file).isFile()) rmSync(file);
      else saveSettings(file, after);
    },
    trust() {
      if (settings && 'trust' in settings)
        updateTrust(settings, { file, shim, before, after, createdTrust: registration?.createdTrust });
    },
  };
}
