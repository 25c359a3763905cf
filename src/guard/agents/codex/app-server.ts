// Asks the installed Codex which hooks it would run. Its word counts for more than Curfew's reading of its files.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { dig, type Fields, fieldsIn, isFields } from '../../../base/fields.js';
import type { AgentLocation, OffSwitch } from '../adapter.js';
import { looksOwn } from './trust.js';

const TIMEOUT_MS = 30_000;
const OFFLINE = ['-c', 'features.plugins=false', '-c', 'analytics.enabled=false'];
const fix = 'Upgrade Codex if it is old, then trust and enable them with /hooks in Codex.';

export function askCodex(executable: string, where: AgentLocation): Promise<OffSwitch[]> {
  return listHooks(executable, where).then((hooks) => {
    const own = hooks?.filter(({ command }) => looksOwn(command));
    const idle =
      own?.filter(({ enabled, trustStatus }) => !enabled || (trustStatus !== 'trusted' && trustStatus !== 'managed')) ??
      [];
    if (!own) return [{ file: executable, what: 'does not say which hooks it runs', fix }];
    if (own.length === 0) return [{ file: executable, what: "lists none of Curfew's hooks", fix }];
    const events = idle.map(({ eventName }) => eventName).join(', ');
    return events ? [{ file: executable, what: `does not trust or enable Curfew's hook for ${events}`, fix }] : [];
  });
}

async function listHooks(executable: string, { env, startDir }: AgentLocation): Promise<Fields[] | undefined> {
  const server = spawn(executable, [...OFFLINE, 'app-server'], {
    env,
    cwd: startDir,
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: TIMEOUT_MS,
  });
  // A failure shows as the lack of a reply.
  for (const emitter of [server, server.stdin]) emitter.on('error', () => {});
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'curfew', version: '1' } } },
    { id: 2, method: 'hooks/list', params: { cwds: [startDir] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  try {
    for await (const line of createInterface(server.stdout)) {
      const reply = fieldsIn(line);
      if (reply?.id !== 2) continue;
      const folders = dig(reply, 'result', 'data');
      return Array.isArray(folders) ? folders.flatMap((folder) => dig(folder, 'hooks')).filter(isFields) : undefined;
    }
    return undefined;
  } finally {
    server.stdin.end();
    server.kill();
  }
}
