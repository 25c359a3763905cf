// Events for tests of the log and of reviews.
import { describeCall } from '../../src/state/log/write/describe.ts';

const PROJECT = '/home/dev/project';

const effect = (act) => ({ via: [], scripted: false, ...act });
const at = (path) => ({ resolved: true, path: path.startsWith('/') ? path : `${PROJECT}/${path}` });

export const runs = (program, ...args) => effect({ kind: 'run', program, args });
export const reads = (path) => effect({ kind: 'read', target: at(path), takes: 'content' });
export const writes = (path) => effect({ kind: 'write', target: at(path), how: 'replace' });
export const deletes = (path) => effect({ kind: 'delete', target: at(path), recursive: false });
export const connects = (host, port) => effect({ kind: 'connect', endpoint: { host, port, resolved: true } });

export const finding = (more) => ({
  rule: 'credential-store',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  evidence: 'reads a private key',
  instead: 'Ask the user.',
  ...more,
});

export const event = (kind, more) => ({ kind, session: 's1', client: 'claude', project: PROJECT, ...more });

export const prompt = (text, more) => event('prompt', { text, ...more });

export function call(tool, input, { effects = [], actions = [], findings = [], ...more } = {}) {
  const verdict = findings[0]?.verdict ?? 'pass';
  const described = describeCall({ tool, input, cwd: PROJECT, actions }, { verdict, findings, effects });
  return event('call', { ...described, outcome: verdict === 'pass' ? 'passed' : 'refused', ...more });
}

/** Its only effect, unless others are given, is to run its first word. */
export const shell = (command, more) => call('Bash', { command }, { effects: [runs(...command.split(' '))], ...more });

export const result = (callId, more) => event('result', { callId, tool: 'Bash', ok: true, ...more });
