import { destructionRule } from './destruction.js';

export const overwriteSecret = destructionRule('secret', {
  id: 'overwrite-secret',
  summary: 'Stops overwriting or deleting a managed secret, whose old value often cannot be read back.',
  instead: 'See which names exist (`gh secret list`), and give the user the command to run.',
});
