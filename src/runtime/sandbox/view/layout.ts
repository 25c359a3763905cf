import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { bundlePath } from '../../../base/bundles.js';
import { isWithin } from '../../../base/paths.js';
import { allowLists, deniedBy } from '../../../core/match/lists.js';
import { runtimeSet } from '../../../core/match/runtime.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Credential, Policy } from '../../../core/model/policy.js';
import type { PathPattern } from '../../../core/model/restrictions.js';
import { toolchainFolders } from '../../../core/places/zones.js';
import { PROJECT_POLICY } from '../../../state/policy/layer.js';
import { byPolicy } from '../observation.js';
import { grantedAgents, openAgents, protectSettings, stateOf } from './agents.js';
import { ViewBuilder } from './builder.js';
import { guardCredentials } from './credentials.js';
import { isInWorkTree, protectGit, removableFolders } from './git.js';
import { socketsOf } from './grants.js';
import { allowed, pathsOf, without } from './lists.js';
import { CURFEW_FILES, READ_ONLY } from './objections.js';
import { openUp } from './opening.js';
import { hideListeningSockets, lookupServices } from './services.js';
import { showSettings } from './settings.js';
import { gitConfigFiles, openTools, partsInEtc } from './tools.js';
import type { View } from './view.js';
import { type Watched, watchedPaths } from './watched.js';

export interface LayoutRequest {
  readonly policy: Policy;
  readonly facts: Facts;
  readonly cwd: string;
  readonly command: string;
  readonly granted: readonly Credential[];
  /** The user's own policy file, which is trusted whatever it holds. */
  readonly policyFile?: string;
  readonly ownNetwork: boolean;
  /** Landlock refuses sockets that are served from outside, so they need no masks. */
  readonly kernelGuardsSockets: boolean;
  /** Files to show with other content. */
  readonly replacements: Readonly<Record<string, string>>;
}

export interface Layout extends View {
  /** Sockets outside, or folders of them, that may be connected to. */
  readonly sockets: readonly string[];
  /** Programs that no allow list needs to name. */
  readonly programs: readonly string[];
  /** Where programs may be executed from, if not everywhere. */
  readonly executable?: readonly string[];
  readonly withheld: readonly Credential[];
  readonly watched: Watched;
  /** Folders that may be deleted whole, though there are mounts on them or in them. */
  readonly removable: readonly string[];
}

export function planLayout(request: LayoutRequest): Layout {
  const { policy, facts, granted } = request;
  const { files, env, home } = facts;
  const view = new ViewBuilder(files);
  const runtime = programs(request.command, request.cwd, facts);
  const socketPaths = [
    ...policy.run.sockets,
    ...granted.flatMap((grant) => socketsOf(grant, env)),
    ...lookupServices(request.ownNetwork),
  ];
  const sockets = socketPaths.map(files.realPath);
  const writable = policy.run.writable.map(files.realPath);
  const named = [...writable, ...policy.run.readable.map(files.realPath)];
  const agents = grantedAgents(granted);

  openUp(view, policy, facts);
  openTools(view, facts);
  openAgents(view, granted, named, facts);
  for (const path of [...runtime, ...systemFiles(facts)]) view.show(path, READ_ONLY);
  const lifted = protectSettings(view, writable, facts);
  protectGit(view, gitConfigFiles(facts), facts);
  const withheld = guardCredentials(view, granted, named, facts);
  for (const path of socketPaths) view.show(path, READ_ONLY);
  if (!request.kernelGuardsSockets)
    hideListeningSockets(view, (path) => sockets.some((socket) => isWithin(path, socket)), facts);
  applyDenials(view, policy, facts);
  protectCurfew(view, request);

  const exempt = [
    ...runtime,
    ...toolchainFolders(home),
    ...agents.flatMap((agent) => stateOf(agent, facts)),
    facts.stateDir,
  ].map(files.realPath);
  return {
    places: view.places,
    links: view.links,
    sockets,
    programs: exempt,
    executable: executableFolders(view, policy, exempt, facts),
    withheld,
    watched: watchedPaths(view.places, agents, lifted, facts),
    removable: [...removableFolders(facts), ...writable.filter((path) => !lifted.includes(path))],
  };
}

/** For `mode: observe`, which withholds nothing but Curfew itself. */
export function openView(request: LayoutRequest): View {
  const view = new ViewBuilder(request.facts.files);
  view.set('/', { access: 'write' });
  view.set('/sys', { access: 'read' });
  // Through the mount of `/`, no device opens, not even /dev/null, and /proc has other numbers for the processes.
  for (const path of ['/dev', '/proc']) view.set(path, { access: 'write' });
  protectCurfew(view, request);
  return { places: view.places, links: view.links };
}

function applyDenials(view: ViewBuilder, { filesystem }: Policy, facts: Facts): void {
  const { files } = facts;
  const each = (patterns: readonly PathPattern[]) =>
    patterns.flatMap((pattern) =>
      pathsOf(pattern, files).map((path) => [path, byPolicy(deniedBy(pattern).why)] as const),
    );
  for (const [path, objection] of each(filesystem.write.deny)) view.protect(path, objection);
  const hidden = each(filesystem.read.deny);
  for (const [path, objection] of hidden) view.hide(path, objection);
  // A system file outlives the denial of its folder, but not its own.
  if (hidden.length === 0) return;
  const isSpared = (path: string): boolean => !hidden.some(([denied]) => denied === path);
  for (const path of systemFiles(facts).filter(isSpared)) view.show(path, READ_ONLY);
  // Git cannot commit without the user's name.
  for (const path of gitConfigFiles(facts).filter(isSpared)) showSettings(view, path, files);
}

function protectCurfew(view: ViewBuilder, { facts, replacements, policyFile }: LayoutRequest): void {
  const { stateDir } = facts;
  const own = facts.ownPaths.filter((path) => path !== stateDir);
  const code = curfewCode(facts);
  for (const path of code) view.show(path, CURFEW_FILES);
  // A changed project policy can only tighten until the user trusts it again, so git may replace that one.
  const isTracked = (path: string): boolean =>
    basename(path) === PROJECT_POLICY && path !== policyFile && isInWorkTree(path, facts);
  for (const path of [...code, ...own]) view.protect(path, CURFEW_FILES, { tracked: isTracked(path) });
  view.hide(stateDir, CURFEW_FILES, { mask: 'closed' });
  for (const [path, text] of Object.entries(replacements))
    view.set(path, { access: 'read', text, exempt: true, objection: CURFEW_FILES });
}

function executableFolders(view: ViewBuilder, policy: Policy, exempt: readonly string[], { files }: Facts) {
  const lists = policy.filesystem.execute;
  const denied = lists.deny
    .flatMap((pattern) => pathsOf(pattern, files))
    .filter((path) => files.kind(path) && view.at(path).access !== 'none');
  if (denied.length === 0 && allowLists(lists).length === 0) return undefined;
  const folders = new Set([...allowed(lists, ['/'], ({ base }) => [base]), ...exempt]);
  return [...folders].flatMap((folder) => without(folder, denied, view.places, files));
}

// What has to be visible for Curfew's launcher and the command to start, whatever the lists say.

/** The packages that are loaded from disk rather than bundled. */
const NATIVE_PACKAGES = ['koffi', '@koromix', '@photostructure', 'node-gyp-build'];

/** The code that Curfew runs, outside the sandbox as well as inside. */
function curfewCode({ files }: Facts): string[] {
  const launcher = bundlePath('run-launcher.cjs');
  const searched = createRequire(launcher).resolve.paths('koffi') ?? [];
  const packages = searched.filter(files.kind).flatMap((folder) => NATIVE_PACKAGES.map((name) => `${folder}/${name}`));
  const root = resolve(launcher, '../..');
  return [
    process.execPath,
    // An installed package is taken whole: a node_modules made inside it would be loaded first.
    ...(basename(dirname(root)) === 'node_modules' ? [root] : [dirname(launcher), join(root, 'package.json')]),
    ...packages.filter((path) => files.kind(path)),
  ];
}

/** System programs, Node's own tools, and the command with the package that it comes in. */
function programs(command: string, cwd: string, { home, env, files }: Facts): string[] {
  const folders = command.includes('/') ? [''] : (env.PATH ?? '').split(':');
  const file = folders.map((folder) => resolve(cwd, folder, command)).find((path) => files.kind(path));
  const packages = file && /^.*?\/node_modules(?=\/)/.exec(files.realPath(file))?.[0];
  const nodeFolder = dirname(process.execPath);
  return [
    ...runtimeSet(home).programs,
    ...['node', 'npm', 'npx', '../lib/node_modules', '../include/node'].map((name) => join(nodeFolder, name)),
    ...[file, packages].filter((path): path is string => Boolean(path)),
  ];
}

const systemFiles = (facts: Facts): string[] => [...runtimeSet(facts.home).systemFiles, ...partsInEtc(facts)];
