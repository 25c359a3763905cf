// Puts what a confined program does before the policy's plugins.

import { endpointText } from '../../base/addresses.js';
import type { Environment } from '../../base/environment.js';
import { shellQuoted } from '../../base/text.js';
import { effectsOf } from '../../core/effects/index.js';
import type { Call } from '../../core/model/call.js';
import type { Facts } from '../../core/model/facts.js';
import type { Policy } from '../../core/model/policy.js';
import { CONFINED_VERBS } from '../../core/rules/raised.js';
import { askPlugins } from '../../guard/judge/plugins.js';
import { diskFiles } from '../../state/facts/files.js';
import { recordedFinding } from '../../state/log/write/describe.js';
import type { Attempt, Observation } from './observation.js';
import { pathBeyondReach, type View, writableIn } from './view/view.js';

interface Process {
  readonly pid?: number;
  readonly cwd: string;
}

/** Each method gives the refusal, if there is one. */
export class RunPlugins {
  private readonly policy: Policy;
  private readonly env: Environment;

  constructor(
    policy: Policy,
    view: View,
    private readonly facts: Facts,
  ) {
    this.policy = { ...policy, taintedFolders: writableIn(view) };
    const path = policy.plugins.length > 0 ? pathBeyondReach(facts.env.PATH ?? '', view) : undefined;
    this.env = { ...facts.env, PATH: path };
  }

  /** `facts` see only what the program does, since effects quote the scripts that a command runs. */
  judgeExec(argv: readonly string[], by: Process, facts: Facts): Observation | undefined {
    if (this.policy.plugins.length === 0) return undefined;
    const command = argv.map(shellQuoted).join(' ');
    const call: Call = { tool: 'exec', input: { command, argv }, cwd: by.cwd, actions: [{ kind: 'exec', argv }] };
    return this.judge({ act: 'exec', target: command, pid: by.pid }, call, facts);
  }

  judgeChange(act: 'write' | 'delete', path: string, by: Process): Observation | undefined {
    if (this.policy.plugins.length === 0) return undefined;
    const action = act === 'write' ? ({ kind: act, path, how: 'edit' } as const) : { kind: act, path };
    const facts: Facts = Object.create(this.facts, { files: { value: diskFiles() } });
    return this.judge(
      { act, target: path, pid: by.pid },
      { tool: act, input: { path }, cwd: by.cwd, actions: [action] },
      facts,
    );
  }

  judgeConnection(host: string, port: number, by: Process): Observation | undefined {
    if (this.policy.plugins.length === 0) return undefined;
    const target = endpointText(host, port);
    const call: Call = {
      tool: 'connect',
      input: { host, port },
      cwd: by.cwd,
      actions: [{ kind: 'fetch', url: `tcp://${target}` }],
    };
    return this.judge({ act: 'connect', target, pid: by.pid }, call, this.facts);
  }

  private judge(attempted: Attempt, call: Call, facts: Facts): Observation | undefined {
    // What a script runs and writes comes before the plugins if and when it happens.
    const effects = effectsOf(call, facts).filter(
      ({ kind, via }) => via.length <= 1 || !['run', 'write', 'delete'].includes(kind),
    );
    const event = { ...call, effects, verdict: 'pass' } as const;
    const findings = askPlugins(event, this.policy, this.env)
      .filter(({ verdict }) => verdict !== 'pass')
      .map((finding) => ({
        ...finding,
        evidence: `${CONFINED_VERBS[attempted.act]} ${attempted.target}, which ${finding.evidence}`,
      }))
      .map(recordedFinding);
    return findings.length > 0 ? { ...attempted, refused: this.policy.mode === 'enforce', findings } : undefined;
  }
}
