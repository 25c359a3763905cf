import { work } from '../runtime/daemon/worker.js';

work();
