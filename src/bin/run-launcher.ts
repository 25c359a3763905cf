import { launch } from '../runtime/sandbox/inside/launch.js';

void launch();
