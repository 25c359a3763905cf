export { effectsOf } from '../core/effects/index.js';
