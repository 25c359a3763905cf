// Programs that use too much. Each stops by itself, in case the limit does not hold. Those that grow stop at a given
// size and wait there, so a test shows that this size is too much however late a busy machine takes its sample.
const WAIT_TO_BE_ENDED = 'clearInterval(growing); setTimeout(() => {}, 60_000);';

/** Does a fixed amount of work, and prints the percentage of a core that it got. */
export const SPIN = `const [start, cpu] = [Date.now(), process.cpuUsage()];
  const usedMs = ({ user, system } = process.cpuUsage(cpu)) => (user + system) / 1000;
  while (usedMs() < 600);
  console.log((100 * usedMs()) / (Date.now() - start));`;

export const eatMemory = (mostMb) => `const kept = [];
  const growing = setInterval(() => {
    kept.push(Buffer.alloc(2 ** 20, 1));
    const anonymous = /RssAnon:\\s+(\\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1];
    console.log(anonymous / 1024);
    if (anonymous / 1024 > ${mostMb}) { ${WAIT_TO_BE_ENDED} }
  }, 10);`;

export const fillDisk = (mostMb) => `const fs = require('node:fs');
  const [how, path] = process.argv.slice(2);
  const fd = fs.openSync(path, 'w');
  if (how === 'unlinked') fs.unlinkSync(path);
  let count = 0;
  const growing = setInterval(() => {
    fs.writeFileSync(how === 'many' ? path + count : fd, Buffer.alloc(2 ** 20, 1));
    if (++count >= ${mostMb}) { ${WAIT_TO_BE_ENDED} }
  }, 25);`;
