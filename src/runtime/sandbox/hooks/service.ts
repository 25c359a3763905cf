// Keeps the agent's hooks working inside the sandbox, by starting their server when the first one is run.

import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { systemProgram } from '../../../base/system-program.js';
import { profiles } from '../../../core/model/agents/index.js';
import { AGENT_TIMEOUT_SECONDS } from '../../../guard/hook/budget.js';
import { MAX_PAYLOAD_BYTES } from '../../../guard/hook/request.js';
import { commandLinesIn } from '../../../state/installation/entries.js';
import { shimPathIn } from '../../../state/installation/paths.js';
import { readInstallation } from '../../../state/installation/record.js';
import { assignments, gatesOf } from '../../install/script-text.js';
import { sandboxCommand } from '../bubblewrap.js';
import { anonymousFile, close } from '../kernel/descriptors.js';
import { listenOnLoopback, localPort } from '../kernel/sockets.js';
import { RESOLVER_FILE } from '../network/names.js';
import type { Setup } from '../setup.js';
import { pathBeyondReach, type View, writableIn } from '../view/view.js';
import type { HookSettings } from './server.js';
import shimScript from './shim.sh?raw';

export class HookService {
  private readonly listener = listenOnLoopback(0);
  private readonly secret = randomBytes(24).toString('hex');
  private server: ChildProcess | undefined;
  readonly port = localPort(this.listener);
  readonly shim: string;
  readonly script: string;
  readonly commandLines: readonly string[];

  constructor(private readonly setup: Setup) {
    this.shim = shimPathIn(setup.stateDir);
    this.commandLines = commandLinesIn(readInstallation(setup.stateDir)?.registrations ?? [], this.shim);
    this.script = shimFor(this.port, this.secret, setup.policy.mode === 'enforce');
  }

  /** Does nothing while the server runs. `view` is the confined program's. */
  start(view: View): void {
    if (this.server) return;
    const { stateDir, session, cwd, facts } = this.setup;
    const policy = { ...this.setup.policy, taintedFolders: writableIn(view) };
    const places = new Map(view.places);
    for (const path of [this.shim, facts.files.realPath(RESOLVER_FILE)]) places.delete(path);
    places.set(stateDir, { access: 'write' });
    for (const plugin of policy.plugins) places.set(plugin, { access: 'read' });

    // A reply can quote a variable, so the server has none that the program lacks. It runs git.
    const env = { ...this.setup.environment.passed, PATH: pathBeyondReach(facts.env.PATH ?? '', view) };
    // The run has already shown the notices.
    const pinned = { session, startDir: cwd, policy: { ...this.setup.loaded, policy, notices: [] } };
    const settings: HookSettings = { secret: this.secret, stateDir, env, pinned, places: [...view.places] };
    const { argv, fds } = sandboxCommand({
      view: { places, links: view.links },
      cwd: '/',
      ownNetwork: false,
      script: 'run-hooks.cjs',
      fds: [anonymousFile(JSON.stringify(settings)), this.listener],
    });
    const [program = '', ...args] = argv;
    this.server = spawn(program, args, {
      stdio: ['ignore', 'ignore', 2, ...fds],
      env: { HOME: facts.home, PATH: env.PATH },
      detached: true,
    }).on('exit', () => {
      this.server = undefined;
    });
    for (const fd of fds) if (fd !== this.listener) close(fd);
  }
}

function shimFor(port: number, secret: string, failClosed: boolean): string {
  const header = assignments({
    _port: port,
    _secret: secret,
    // One byte more shows the server that the payload is too large.
    _limit: MAX_PAYLOAD_BYTES + 1,
    _timeout: AGENT_TIMEOUT_SECONDS - 1,
    _gates: failClosed ? profiles.flatMap(gatesOf) : [],
  });
  return `#!${systemProgram('bash') ?? '/bin/bash'} -p\n${header}${shimScript}`;
}
