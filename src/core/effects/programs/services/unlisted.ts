// What a command's own words say, for programs that have no table entry and tasks whose insides cannot be seen.
import { isOnThisMachine, type Site, saysProduction } from '../../../model/site.js';
import { words } from '../../../model/tables.js';
import { shown } from '../../../shell/holes.js';
import type { Invocation } from '../../program.js';
import { applicationSite, testRunSite } from '../../sites/databases.js';
import { productionArgument, siteOf } from '../../sites/index.js';
import { change, changeIn, LOOKS, noteChange, noteExposure, noteSelection, noteTunnel, outline } from './changes.js';
import { type Command, readCommand } from './command.js';
import { asksForHelp, DRY_RUN, destroys, destructivePath, noteMade } from './service.js';
import { isResource, kindNamed, oneOf, parts } from './verbs.js';

/** They work on this machine's packages and files, or take any word as a subject. */
const NO_SERVICE = new Set(
  words(`apt apt-get apt-cache aptitude dpkg dnf yum rpm zypper pacman apk brew port snap flatpak nix nix-env pip pip3 pipx pipenv
    conda mamba micromamba composer bundle bundler rustup nvm fnm volta asdf mise pyenv rbenv sdk go swift xcodebuild ng nx
    turbo bazel buck meson ninja cmake ctest pytest jest vitest mocha rspec playwright man info tldr which type whereis
    apropos code vim nvim nano emacs open say logger notify-send ip ollama task gt jj trash gio defaults mkdocs ember hanami`),
);
const FINAL = oneOf('destroy terminate wipe nuke obliterate teardown deprovision decommission');
const ERASES = oneOf('delete purge truncate');
const EMPTIES = oneOf('reset clear empty');
const REACHES_OUT = words(
  'profile region project context cluster org account subscription endpoint url host server api-key token',
);
const MAX_DEPTH = 4;

/** Whether a destructive verb is said of a service, rather than of a line in a file or an item on a list. */
function isAboutService(path: readonly string[], command: Command): boolean {
  const next = command.operands[command.operands.indexOf(path.at(-1) ?? '') + 1] ?? '';
  const said = path.flatMap(parts);
  // `experiments delete 7` has the shape of a service's command, and `--yes` says that the tool would have asked.
  if (said.some((word) => ERASES.test(word)) && (path.length > 1 || command.has('y', 'yes'))) return true;
  return said.some((word) => FINAL.test(word) || isResource(word)) || isResource(next) || command.has(...REACHES_OUT);
}

/** `db reset`, `queue:clear`, `reset database`. */
function emptyingPath({ operands }: Command): string[] | undefined {
  const said = operands
    .slice(0, 2)
    .filter((word) => /^[\w:-]+$/.test(word))
    .flatMap(parts);
  if (!said.some((word) => EMPTIES.test(word)) || said.includes('cache')) return undefined;
  return /^(database|storage)$/.test(kindNamed(said.filter(isResource)) ?? '') ? said : undefined;
}

/** A program with no entry is taken for a service's tool where its words fit the model in service.ts. */
export function runUnlisted(call: Invocation): void {
  if (NO_SERVICE.has(call.name)) return;
  const command = readCommand(call.args);
  if (command.has(...DRY_RUN, 'check') || asksForHelp(call, command)) return;
  const path = destructivePath(command, MAX_DEPTH) ?? emptyingPath(command);
  if (path && isAboutService(path, command)) {
    destroys(kindNamed(path) ?? 'infrastructure')(call, command, []);
    return;
  }
  noteSelection(call, command);
  const namesResource = command.operands.slice(0, MAX_DEPTH).flatMap(parts).some(isResource);
  if (namesResource) {
    noteExposure(call, command);
    noteMade(call, command);
  } else noteTunnel(call);
  if (call.name === 'ansible-playbook' && !command.has('C', 'syntax-check', 'list-hosts', 'list-tasks'))
    call.emit(change('deploy', outline(call, command), siteOf(call)));
  else if (namesResource || command.operands.slice(0, 2).some((word) => SHIPS.test(word))) noteChange(call, command);
}

const TEST_RUNNERS = oneOf(
  'pytest py.test jest vitest mocha ava rspec phpunit pest behave cucumber tox nox unittest cypress',
);
const HAS_TEST_TASK =
  oneOf(`npm pnpm yarn bun deno node make just task rake rails mix artisan manage.py go cargo dotnet mvn mvnw
  gradle gradlew playwright composer turbo nx`);
const RUNS_TASKS = oneOf('npm pnpm yarn bun make just task rake mise turbo nx composer invoke inv fab');
const MANAGES_SERVICES = oneOf('systemctl service pm2 supervisorctl');
const SHIPS = oneOf('deploy redeploy promote rollback rollout');
const CHANGES_DATA = oneOf('migrate seed');
const RUNS_SCRIPTS = oneOf('node tsx ts-node python python3 ruby php');
const DATA_SCRIPT = /^[\w./-]*\b(seed|migrate|reset)[\w-]*\.\w+$/;

function runsTests({ name, args }: Invocation): boolean {
  if (TEST_RUNNERS.test(name)) return true;
  return HAS_TEST_TASK.test(name) && args.slice(0, 2).some((arg) => /^(--)?(test|spec|e2e)(:|$)/.test(arg));
}

/** The application's database, unless that is on this machine. */
function configuredSite(call: Invocation): Site | undefined {
  const site = applicationSite(call);
  return isOnThisMachine(site) ? undefined : site;
}

/** `npm run deploy:prod`, `make deploy ENV=production`, `./deploy.sh prod`. */
function noteTask(call: Invocation, command: Command): void {
  const isRunner = RUNS_TASKS.test(call.name);
  const task = isRunner ? (command.operands.find((word) => !/^run(-script)?$|=/.test(word)) ?? '') : call.name;
  const said = parts(shown(task).replace(/\.\w+$/, ''));
  const ships = said.some((word) => SHIPS.test(word));
  if (!ships && !(isRunner && said.some((word) => CHANGES_DATA.test(word)))) return;
  if (
    [...said, command.operands[isRunner ? 2 : 0] ?? ''].some(
      (word) => LOOKS.test(word) || /^(dry|generate|create)$/.test(word),
    )
  )
    return;
  const stages = ['ENV', 'STAGE', 'ENVIRONMENT', 'DEPLOY_ENV', 'TARGET'].map((name) => shown(call.env(name) ?? ''));
  const name = [call.name, ...stages].find(saysProduction) ?? productionArgument(call.args);
  const configured = ships ? undefined : configuredSite(call);
  const site = name === undefined ? configured : ({ kind: 'production', name: '' } as const);
  if (!site && !ships) return;
  call.emit(change(ships ? 'deploy' : 'write', outline(call, command), site));
}

/** For every program, listed or not: a test run, a task that is named a deploy, or a restart on another machine. */
export function noteByName(call: Invocation): void {
  const isTask = RUNS_TASKS.test(call.name) || /deploy|promote|roll/i.test(call.name);
  const isRestart = call.remote !== undefined && MANAGES_SERVICES.test(call.name);
  const isTest = runsTests(call);
  const script = RUNS_SCRIPTS.test(call.name) ? call.args.find((arg) => DATA_SCRIPT.test(arg)) : undefined;
  if (!isTask && !isRestart && !isTest && !script) return;
  const command = readCommand(call.args);
  if (command.has(...DRY_RUN, 'version', 'collect-only') || asksForHelp(call, command)) return;
  if (isTest) {
    const site = testRunSite(call);
    if (site) call.emit(change('test', [call.name], site));
  } else if (script) {
    const site = configuredSite(call);
    if (site) call.emit(change('write', [call.name, script], site));
  } else if (isRestart) {
    if (changeIn(command) === 'configure') noteChange(call, command);
  } else if (!(call.name === 'make' && command.has('n'))) noteTask(call, command);
}

/** These take `-h` for "halt". */
const HALTS = oneOf('shutdown halt poweroff reboot');

/** A program that is given nothing but a request for help does nothing else. */
export const onlyAsksForHelp = ({ name, args }: Invocation): boolean =>
  args.length === 1 &&
  (/^(--?help|--usage|-\?)$/.test(args[0] ?? '') ||
    (args[0] === '-h' && !HALTS.test(name) && !/^(sort|uniq|grep|ls|du|[a-z]*sh)$/.test(name)));
