// Takes the daemon's place in a state folder, and passes every call unread. What a hook then takes is Bash's share.
import { execFileSync } from 'node:child_process';
import { mkdirSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from 'node:fs';

const [stateDir] = process.argv.slice(2);
const [, protocol] = /_protocol=(\d+)/.exec(readFileSync(`${stateDir}/bin/hook`, 'utf8'));
const fifos = ['free', 'a.calls', 'a.replies'].map((name) => `${stateDir}/daemon/lines/echo/${name}`);
mkdirSync(`${stateDir}/daemon/lines/echo`, { recursive: true });
execFileSync('mkfifo', fifos);
const [free, calls, replies] = fifos.map((fifo) => openSync(fifo, 'r+'));
writeSync(free, 'a');
writeSync(replies, '1\n');
writeFileSync(`${stateDir}/daemon/address`, `${protocol} ${process.pid} echo 4096\n`);
writeSync(1, 'ready\n');

for (const message = Buffer.alloc(2 ** 16); readSync(calls, message) > 0; ) writeSync(replies, '1 0\n1\n');
