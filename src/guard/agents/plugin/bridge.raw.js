import { execFile } from 'node:child_process';

/** How to start Curfew's hook for each event, and what to say at a gate if it does not answer. */
const HOOKS = {};

/** Resolves to Curfew's reply, `{ stop, toAgent, toUser, output }`, of which any part may be absent. Never rejects. */
export async function tellCurfew(event, payload) {
  const { refusal, ...command } = HOOKS[event];
  try {
    return JSON.parse((await run(command, JSON.stringify(payload))) || '{}');
  } catch {
    return refusal ? { stop: { verdict: 'deny', reason: refusal } } : {};
  }
}

function run({ program, args, timeoutSeconds }, input) {
  const options = { timeout: timeoutSeconds * 1000, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 };
  return new Promise((resolve, reject) => {
    const hook = execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
    // A hook that ends without reading has its say through its exit code.
    hook.stdin.on('error', () => {}).end(input);
  });
}

/** The text in a result's parts, which may also hold pictures. */
export const textIn = (parts) => parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

/** A result's parts, with Curfew's replacement for their text if it has one, and then its notes. */
export const amended = (parts, output, notes) => [
  ...(output === undefined ? parts : [{ type: 'text', text: output }]),
  ...notes.filter(Boolean).map((text) => ({ type: 'text', text })),
];
