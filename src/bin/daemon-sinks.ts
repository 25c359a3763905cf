import { servePushes } from '../reports/sinks/background/pusher.js';

servePushes(process.argv[2] ?? '');
