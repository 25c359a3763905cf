import { destructionRule } from './destruction.js';

export const destroyDatabase = destructionRule('database', {
  id: 'destroy-database',
  summary: 'Stops dropping, emptying or resetting a database, table or search index, local or remote.',
  instead:
    'Limit the change with a WHERE clause, write a forward migration, or work in a new database (`createdb scratch`). If the data must go, leave that step to the user.',
});
