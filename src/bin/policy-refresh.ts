// Started in the background by the loader. `sync` records a failure, and the next session shows it.
import { sync } from '../state/policy/remote/sync.js';

const [stateDir = '', remote = ''] = process.argv.slice(2);
sync(stateDir, JSON.parse(remote)).catch(() => process.exit(1));
