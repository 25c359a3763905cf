// Inside the sandbox the state folder is hidden, and this script stands at the hook's path. It can only pass a payload
// on. Fields end with a NUL both ways: secret, agent, event and payload out; exit code, output and errors back.

import { systemProgram } from '../../../base/system-program.js';
import { shellQuoted } from '../../../base/text.js';
import { adapters } from '../../../guard/agents/index.js';
import { AGENT_TIMEOUT_SECONDS } from '../../../guard/hook/budget.js';
import { MAX_PAYLOAD_BYTES } from '../../../guard/hook/request.js';

export function relayScript(port: number, secret: string, failClosed: boolean): string {
  const gates = adapters.flatMap(({ name, gates }) => gates.map((gate) => shellQuoted(`${name} ${gate}`)));
  return `#!${systemProgram('bash') ?? '/bin/bash'} -p
LC_ALL=C
trap '' PIPE
IFS= read -r -N ${MAX_PAYLOAD_BYTES + 1} payload
if exec 3<>/dev/tcp/127.0.0.1/${port} &&
  printf '%s\\0' ${secret} "$1" "$2" "$payload" >&3 &&
  IFS= read -r -d '' -t ${AGENT_TIMEOUT_SECONDS - 1} code <&3 &&
  IFS= read -r -d '' output <&3 &&
  IFS= read -r -d '' errors <&3; then
  printf %s "$output"
  printf %s "$errors" >&2
  exit "$code"
fi
echo 'Curfew did not answer from outside the sandbox. The user can restart curfew run.' >&2
case "$1 $2" in ${gates.join(' | ')}) exit ${failClosed ? 2 : 1} ;; esac
exit 1
`;
}
