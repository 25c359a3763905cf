import { serveHooks } from '../runtime/sandbox/hooks/server.js';

serveHooks();
