import { destructionRule } from './destruction.js';

export const destroyInfrastructure = destructionRule('infrastructure', {
  id: 'destroy-infrastructure',
  summary: 'Stops deleting a resource of a cloud, cluster or hosted service, by command, HTTP request or MCP tool.',
  instead:
    'Preview it (`terraform plan -destroy`, `kubectl delete deployment web --dry-run=server`) and leave the real deletion to the user.',
});
