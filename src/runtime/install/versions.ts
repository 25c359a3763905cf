// Which release of an agent is installed, and so what it will understand.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { attempt } from '../../base/errors.js';
import { homeOf } from '../../base/state.js';
import { words } from '../../core/model/tables.js';
import type { Adapter } from '../../guard/agents/adapter.js';
import { diskFiles } from '../../state/facts/files.js';

const TIMEOUT_MS = 20_000;
const VERSION = /\d+\.\d+\.\d+/;
const EDITORS = words('.vscode .vscode-insiders .vscode-server .vscode-oss .cursor .cursor-server .windsurf');
const MAX_TRANSCRIPT_BYTES = 2 ** 24;

export interface Release {
  readonly version: string;
  /** The file or folder that says so. */
  readonly source: string;
}

/** Folders that npm puts on the `PATH` for one project are that project's to fill. */
export const searchPathOf = (env: Environment): string[] => [
  ...new Set(
    (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes('/node_modules/')),
  ),
];

export const executableOf = ({ profile }: Adapter, env: Environment): string | undefined =>
  searchPathOf(env)
    .map((folder) => join(folder, profile.executable))
    .find((path) => existsSync(path));

const compare = (one: string, other: string): number => one.localeCompare(other, 'en', { numeric: true });
const byVersion = (one: Release, other: Release): number => compare(one.version, other.version);

/** A release that cannot be found is taken for a current one. */
export const predates = (release: Release | undefined, version: string | undefined): boolean =>
  release !== undefined && version !== undefined && compare(release.version, version) < 0;

/** The oldest of the copies in use, since they all read the same settings. */
export function releaseOf(adapter: Adapter, env: Environment): Release | undefined {
  if (!adapter.releases) return undefined;
  const [oldest] = [...onPath(adapter, env), ...inEditors(adapter, env)].sort(byVersion);
  return oldest ?? lastRun(adapter, env);
}

/** Why this release cannot be guarded, if it cannot. */
export function tooOld({ title, releases }: Adapter, release: Release | undefined): string | undefined {
  if (!release || !predates(release, releases?.minimum)) return undefined;
  return `${title} ${release.version} (${release.source}) is too old for Curfew's hooks. Upgrade it to ${releases?.minimum} or newer.`;
}

/** What the user should know of this release, each as a sentence. */
export function releaseNotes({ title, releases }: Adapter, release: Release | undefined): string[] {
  if (!release)
    return releases?.ifUnknown ? [`No copy of ${title} was found to ask for its version. ${releases.ifUnknown}`] : [];
  return Object.entries(releases?.gaps ?? {}).flatMap(([fixedIn, gap]) =>
    predates(release, fixedIn) ? `With ${title} ${release.version}, ${gap}. Upgrade it to ${fixedIn} or newer.` : [],
  );
}

function onPath(adapter: Adapter, env: Environment): Release[] {
  const source = executableOf(adapter, env);
  if (!source) return [];
  const { stdout } = spawnSync(source, ['--version'], {
    env,
    cwd: '/',
    input: '',
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  const version = VERSION.exec(stdout ?? '')?.[0];
  return version ? [{ version, source }] : [];
}

/** An editor keeps the folders of earlier releases for a while, and runs the newest. */
function inEditors({ releases }: Adapter, env: Environment): Release[] {
  return EDITORS.flatMap((editor) => {
    const folder = join(homeOf(env), editor, 'extensions');
    const copies = diskFiles()
      .list(folder)
      .flatMap((name) => {
        const version = releases?.extension && name.startsWith(`${releases.extension}-`) && VERSION.exec(name)?.[0];
        return version ? { version, source: join(folder, name) } : [];
      });
    return copies.sort(byVersion).slice(-1);
  });
}

/** For a copy that is started through an alias or by another program. */
function lastRun({ releases }: Adapter, env: Environment): Release | undefined {
  const top = releases?.transcripts?.(env);
  if (!top) return undefined;
  const files = diskFiles();
  const [newest] = files
    .list(top)
    .flatMap((project) => files.list(join(top, project)).map((name) => join(top, project, name)))
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ path, modified: attempt(() => statSync(path).mtimeMs) ?? 0 }))
    .sort((one, other) => other.modified - one.modified);
  const text = newest && files.text(newest.path, MAX_TRANSCRIPT_BYTES);
  const version = text?.match(/(?<="sessionId":"[\w-]{1,64}","version":")\d+\.\d+\.\d+/g)?.at(-1);
  return newest && version ? { version, source: newest.path } : undefined;
}
