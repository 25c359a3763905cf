// What `install-hook` did, kept in the state folder so that it can be checked and undone.

import { join } from 'node:path';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import type { JsonObject } from '../../core/model/event.js';

/** Curfew's hooks in one agent's settings. */
export interface Registration {
  readonly agent: string;
  readonly file: string;
  readonly failClosed: boolean;
  /** Each event's entry, as written. */
  readonly entries: Readonly<Record<string, JsonObject>>;
  /** The scripts or the plugin that Curfew wrote, for an agent that takes no entries. */
  readonly ownFiles?: readonly string[];
  /** The text that Curfew started the file with, if there was no file. */
  readonly createdAs?: string;
  /** The file's folder was not there either. */
  readonly createdFolder?: boolean;
  /** Nor was the agent's record of trusted hooks. */
  readonly createdTrust?: boolean;
  /** Which of `hooks` and its lists the user had, and so keeps even if they end up empty. */
  readonly found: readonly string[];
}

export interface Installation {
  readonly policyFile?: string;
  /** Where the user's own shell finds programs. A hook's `PATH` is the project's to set. */
  readonly searchPath: readonly string[];
  /** The user's own `LD_LIBRARY_PATH`, without which some builds of Node do not start. */
  readonly libraryPath?: string;
  readonly home: string;
  /** Whether hooks start and use the daemon. */
  readonly daemon: boolean;
  /** Set once the machine-wide hooks have used this state folder. They have no registration here. */
  readonly managed?: { readonly failClosed: boolean };
  readonly registrations: readonly Registration[];
}

export const installationPathIn = (stateDir: string): string => join(stateDir, 'installation.json');

/** Undefined if there is no record, or only a damaged one, which installing again replaces. */
export function readInstallation(stateDir: string): Installation | undefined {
  const stored = readStateFile<Installation>(installationPathIn(stateDir));
  return Array.isArray(stored?.registrations) ? stored : undefined;
}

export const writeInstallation = (stateDir: string, installation: Installation): void =>
  writeStateFile(installationPathIn(stateDir), installation);
