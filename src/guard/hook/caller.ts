import { commandLineOf } from '../../base/processes.js';

const MAX_SHELLS = 4;

/** The program that ran the hook. Most agents do so through a shell, which is gone a moment later. */
export function programBehind(caller: number | undefined): number | undefined {
  let pid = caller;
  for (let shells = 0; shells < MAX_SHELLS; shells++) {
    const line = commandLineOf(pid);
    if (!line || !/(^|\/)(ba|da|z|fi)?sh$/.test(line.argv[0] ?? '')) break;
    pid = line.parent;
  }
  return pid;
}
