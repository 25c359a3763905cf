import { relay } from '../runtime/sandbox/inside/expose.js';

relay(process.argv.slice(2).map(Number));
