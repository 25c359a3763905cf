import type { Facts } from './facts.js';
import type { FileFacts } from './files.js';

/** The same facts over another view of the disk. The lazy answers stay lazy. */
export class FactsView implements Facts {
  constructor(
    private readonly base: Facts,
    readonly files: FileFacts,
  ) {}

  get home() {
    return this.base.home;
  }
  get projectRoots() {
    return this.base.projectRoots;
  }
  get tempRoots() {
    return this.base.tempRoots;
  }
  get stateDir() {
    return this.base.stateDir;
  }
  get ownPaths() {
    return this.base.ownPaths;
  }
  get env() {
    return this.base.env;
  }
  get work() {
    return this.base.work;
  }
  get session() {
    return this.base.session;
  }
}
