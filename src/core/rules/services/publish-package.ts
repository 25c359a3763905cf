import { destructionRule } from './destruction.js';

export const publishPackage = destructionRule('publish', {
  id: 'publish-package',
  summary: 'Stops publishing a package version, which can never be replaced, or withdrawing one that others depend on.',
  instead: 'Rehearse it (`cargo publish --dry-run`, `npm pack`) and leave the release to the user.',
});
