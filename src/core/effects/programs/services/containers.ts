// Docker and its kin. Containers and local images can be made again; volumes cannot.

import { isAbsolute } from 'node:path';
import { atSite, isOnThisMachine, type Site, saysTest } from '../../../model/site.js';
import { hole, isKnown, shown } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';
import { siteOf, withNames } from '../../sites/index.js';
import { loadEnvFiles } from '../system/environment.js';
import { change, noteCopyInto, noteSelection, outline } from './changes.js';
import { readCommand } from './command.js';
import { destroyBy } from './destroy.js';
import { asksForHelp, DRY_RUN, type Handler, only, service } from './service.js';

const GLOBAL_OPTIONS =
  'H|host= c|context= config= l|log-level= tlscacert= tlscert= tlskey= url= connection= n|namespace=';
const COMPOSE_OPTIONS = 'f|file= p|project-name= profile= env-file= project-directory= ansi= progress= parallel=';
/** Nearly every long option of `run` and `exec` takes a value, so the few that take none are listed instead. */
const SWITCHES =
  /^--(rm|detach|interactive|tty|init|privileged|read-only|publish-all|quiet|help|build|replace|service-ports|use-aliases|remove-orphans|sig-proxy|oom-kill-disable|no-.*|quiet-.*)$/;
const RUN_OPTIONS = 'e|env= v|volume= w|workdir= u= p|publish= name= l= m= h= a= c= mount= entrypoint= env-file=';
/** Images whose entry point is a tool that Curfew knows. */
const TOOL_IMAGE = /(?:^|\/)(aws|terraform|kubectl|helm|rclone|restic|mc|vault|flyway|liquibase)(?:-cli)?(?:[:@]|$)/;
const EVERY_CONTAINER = hole('every container');

function parseRun(args: readonly string[]): Options {
  const attached: string[] = [];
  let next = 0;
  for (let arg = args[next]; arg?.startsWith('-') && arg !== '--'; arg = args[++next]) {
    const takesValue = arg.startsWith('--')
      ? !arg.includes('=') && !SWITCHES.test(arg)
      : /^-[ditTP]*[evwuplmhac]$/.test(arg);
    attached.push(takesValue ? `${arg}${arg.startsWith('--') ? '=' : ''}${args[++next] ?? ''}` : arg);
  }
  return parseOptions([...attached, ...args.slice(next)], RUN_OPTIONS, { stopAtOperand: true, exact: true });
}

interface Mount {
  readonly source: string;
  readonly inside: string;
  readonly writable: boolean;
}

function bindMounts(options: Options): Mount[] {
  const volumes = options.values('volume').map((volume) => {
    const [source = '', inside = '', mode = ''] = volume.split(':');
    return { source, inside, writable: !mode.split(',').includes('ro') };
  });
  const mounts = options.values('mount').map((mount) => {
    const fields = new URLSearchParams(mount.replaceAll(',', '&'));
    const field = (...names: string[]): string => names.map((name) => fields.get(name)).find(Boolean) ?? '';
    const writable = !fields.has('readonly') && !fields.has('ro');
    return { source: field('source', 'src'), inside: field('target', 'dst', 'destination'), writable };
  });
  return [...volumes, ...mounts].filter(
    ({ source, inside }) => inside && (isAbsolute(source) || source.startsWith('.')),
  );
}

/** `run` and `exec`, of Docker or of Compose: options, then where to run, then the command. */
function launch(call: Invocation, args: readonly string[], isNew = false, stack?: string): void {
  const options = parseRun(args);
  const [where, ...command] = options.operands;
  if (where === undefined || options.has('help')) return;
  loadEnvFiles(call, options.values('env-file'));

  if (options.has('privileged'))
    call.emit({ kind: 'escalate', what: "gives a container's root user this machine's devices" });

  const mounts: Record<string, string> = {};
  for (const { source, inside, writable } of bindMounts(options)) {
    const target = call.target(source);
    if (!target.resolved) continue;
    mounts[inside] = target.path;
    if (target.path === '/' && writable) {
      call.emit({ kind: 'escalate', what: "gives a container's root user the whole of this machine's disk" });
    }
  }
  const env = Object.fromEntries(
    options
      .values('env')
      .filter((pair) => pair.includes('='))
      .map((pair) => pair.split(/=(.*)/s, 2)),
  );
  const entry = options.value('entrypoint') || TOOL_IMAGE.exec(where)?.[1];
  const argv = entry && entry !== command[0] ? [entry, ...command] : command;
  const attached = [...options.values('volume'), ...options.values('mount'), ...options.values('volumes-from')];
  const disposable = isNew && attached.length === Object.keys(mounts).length;
  const site = siteOf(call);
  const volumes = options.values('volume').flatMap((volume) => /^([\w][\w.-]*):/.exec(volume)?.[1] ?? []);
  // All that a new container can lose is in its volumes.
  const volume = isNew ? (volumes.find((name) => !saysTest(name)) ?? volumes[0]) : undefined;
  const name = shown(volume ? `volume ${volume}` : stack ? `${where} of ${stack}` : where);
  if (isNew && attached.length === 0) noteContainer(call, options, site);
  const place = site.kind === 'local' ? { remote: name, mounts } : { remote: atSite(name, site) };
  call.run(argv, {
    ...place,
    cwd: options.value('workdir'),
    env,
    disposable: disposable && (site.kind === 'local' || attached.length === 0),
  });
}

/** A new container with nothing attached holds only what the agent puts there, and so do the ports that lead to it. */
function noteContainer(call: Invocation, options: Options, site: Site): void {
  const ports = options.values('publish').flatMap((mapping) => /(\d+):\d+(\/\w+)?$/.exec(mapping)?.[1] ?? []);
  const made = [...options.values('name').map((name) => `container ${name}`), ...ports.map((port) => `port ${port}`)];
  for (const resource of made) call.emit({ kind: 'make', resource: shown(resource), site });
}

const lists: Handler = (call, command) => {
  if (!command.has('filter', 'f', 'last', 'n', 'latest', 'l')) call.print(EVERY_CONTAINER);
};

const changesDaemon: Handler = (call, command) => {
  const site = siteOf(call);
  if (call.remote !== undefined || site.kind !== 'local') call.emit(change('configure', outline(call, command), site));
};

const stops: Handler = (call, command, after) => {
  changesDaemon(call, command, after);
  if (command.has('all', 'a') || after.some(({ text }) => text.includes(EVERY_CONTAINER))) {
    call.emit({ kind: 'signal', broad: true, what: 'every container on this machine' });
  }
};

const DEPLOYS = /^(up|down|restart|stop|start|kill|rm|scale)$/;

/** What tells this stack from the folder's usual one. A file that is merely added to the usual one does not. */
function stackOf(call: Invocation, options: Options): string | undefined {
  const files = options.has('file') ? options.values('file') : [call.env('COMPOSE_FILE') ?? []].flat();
  return (
    options.value('project-name') ??
    call.env('COMPOSE_PROJECT_NAME') ??
    files.find((file) => !saysTest(file)) ??
    files[0]
  );
}

function changeStack(call: Invocation, options: Options): void {
  const [subcommand = '', ...args] = options.operands;
  const command = readCommand(args);
  if (!DEPLOYS.test(subcommand) || command.has(...DRY_RUN) || asksForHelp(call, command)) return;
  const stack = stackOf(call, options);
  const site = withNames(siteOf(call), stack ? [shown(stack)] : []);
  const words = [call.name, ...call.args];
  if (/^(down|rm)$/.test(subcommand) && command.has('volumes', 'v')) call.emit(destroyBy('storage', words, { site }));
  else if (call.remote !== undefined || !isOnThisMachine(site)) call.emit(change('deploy', words, site));
}

const compose: Program = (call) => {
  const options = parseOptions(call.args, COMPOSE_OPTIONS, { stopAtOperand: true, exact: true });
  const [subcommand, ...args] = options.operands;
  if (options.has('dry-run')) return;
  if (subcommand === 'exec' || subcommand === 'run') launch(call, args, false, stackOf(call, options));
  else changeStack(call, options);
};

const dockerRoutes = only({
  // Unfiltered, a prune takes every project's stopped containers, and the files in them.
  storage: 'volume prune, system|container prune, system prune --volumes --filter, system reset, machine rm|reset',
  harmless: 'system|container prune --filter',
  infrastructure: 'stack rm|remove|down, service rm|remove, node rm|remove, swarm leave --force|-f, config rm|remove',
  secret: 'secret rm|remove',
  special: {
    'ps, container ls|list|ps': lists,
    'rm|kill|stop, container rm|remove|kill|stop': stops,
    'restart, container restart, stack deploy, service update|scale|create|rollback': changesDaemon,
    'volume rm|remove': (call, _, after) => {
      const names = after.map(({ text }) => shown(text));
      const site = withNames(siteOf(call), after.every(({ text }) => isKnown(text)) ? names : []);
      call.emit(destroyBy('storage', [call.name, ...call.args], { site }));
    },
    'context use': noteSelection,
    'cp, container cp': noteCopyInto,
  },
});

const docker: Program = (call) => {
  const { operands, value } = parseOptions(call.args, GLOBAL_OPTIONS, { stopAtOperand: true, exact: true });
  const daemon = value('host') ?? value('context');
  if (daemon !== undefined) return call.run([call.name, ...operands], { env: { DOCKER_HOST: daemon } });
  const [subcommand, ...args] = operands[0] === 'container' ? operands.slice(1) : operands;
  if (subcommand === 'exec' || subcommand === 'run') launch(call, args, subcommand === 'run');
  else if (subcommand === 'compose') compose(call.with(args, `${call.name} compose`));
  else dockerRoutes(call.with(operands));
};

export const containers: ProgramTable = {
  'docker podman nerdctl finch': docker,
  'docker-compose podman-compose': compose,
  'colima limactl multipass orb orbctl docker-machine lxc incus ddev lando tart': service('infrastructure', {
    depth: 3,
    harmless: 'exec, shell, ssh, run, composer, npm, yarn, image',
  }),
  vagrant: only({ infrastructure: 'destroy, snapshot delete' }),
  simctl: only({ storage: 'erase|delete', harmless: 'delete unavailable' }),
  adb: (call) => {
    const [subcommand, ...words] = parseOptions(call.args, 's= t= H= P=', { stopAtOperand: true }).operands;
    if (subcommand === 'shell') call.shell(words.join(' '), { remote: 'an Android device' });
  },
  virsh: only({ infrastructure: 'undefine', storage: 'vol-delete|vol-wipe|pool-delete|snapshot-delete' }),
  'VBoxManage vboxmanage': only({ storage: 'unregistervm|closemedium --delete|--delete-all, snapshot * delete' }),
  'qm pct': only({ infrastructure: 'destroy', storage: 'delsnapshot|rollback' }),
  'skopeo crane gcrane regctl oras': service('storage'),
};
