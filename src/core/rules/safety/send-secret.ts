import { defineRule } from '../rule.js';

/** A secret variable in a request is a login; a whole file of secrets is not. */
export const sendSecret = defineRule({
  id: 'send-secret',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Sends a secret file anywhere, directly or through pipes, copies and archives.',
  instead: 'Leave secret files out, as in `rsync -a --exclude=".env*" --exclude="*.key" ./ host.example:app/`.',
  on: ['upload'],
  check({ endpoint, secrets }) {
    const names = secrets.filter(({ stored }) => stored).map(({ name }) => name);
    if (names.length > 0)
      return `sends ${names.slice(0, 3).join(', ')}${names.length > 3 ? ', …' : ''} to ${endpoint.host}`;
  },
});
