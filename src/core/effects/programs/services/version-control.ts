// Version control other than git. Its state is not read, so whatever discards work asks.
import type { ProgramTable } from '../../program.js';
import { only } from './service.js';

export const versionControl: ProgramTable = {
  'hg sl': only({
    storage: 'revert --no-backup|-C, update|up|goto --clean|-C, purge|clean, strip --no-backup',
    dryRun: 'n print p',
  }),
  svn: only({ storage: 'revert, cleanup --remove-unversioned|--remove-ignored, delete|del|rm|remove --force' }),
  jj: only({ storage: 'op|operation abandon, util gc --expire' }),
};
