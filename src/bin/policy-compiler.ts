export { compile } from '../state/policy/compile/index.js';
