// Package registries: a published version can never be replaced, and a withdrawn one breaks whoever depends on it.

import type { Invocation, ProgramTable } from '../../program.js';
import { change } from './changes.js';
import { eachTask, only } from './service.js';

const withdrawals = 'unpublish, deprecate, owner rm|remove, dist-tag|tag rm|remove, access revoke';

const scriptRunner = only({
  publish: `publish, npm publish, workspace * publish, workspace * npm publish, ${withdrawals}`,
  reveals: 'token create, config get npmAuthToken --no-redacted, auth token',
  special: {
    'access public, access set status=public': (call) => call.emit(change('expose', [call.name, ...call.args])),
  },
});

/** For the tools whose entries are elsewhere because they also run scripts: npm, pnpm, yarn, bun, deno, uv, poetry. */
export const publishing = (call: Invocation): void => scriptRunner(call);

export const publishingPrograms: ProgramTable = {
  'lerna changeset changesets jsr vsce ovsx flit hatch pdm rye maturin wasm-pack wally': only({
    publish: 'publish, unpublish',
  }),
  'semantic-release release-it np': only({ publish: '', harmless: '--version|-v, --preview, -d, --no-publish' }),
  cargo: only({
    publish: 'publish, +* publish, yank, owner --remove|-r, release --execute|-x',
    harmless: 'yank --undo',
    dryRun: 'n',
  }),
  twine: only({ publish: 'upload' }),
  gem: only({ publish: 'push, yank, owner --remove|-r' }),
  'mvn mvnw': eachTask(
    only({ publish: 'deploy|deploy:*|release:perform', database: 'flyway:clean|liquibase:dropAll' }),
  ),
  'gradle gradlew': eachTask(
    only({
      publish: 'publish|publishPlugins|publishToSonatype|publishToMavenCentral|publishAndRelease*|publishAll*',
      database: 'flywayClean|dropAll',
      dryRun: 'm',
    }),
  ),
  sbt: only({ publish: 'publish|publishSigned|+publish|+publishSigned|ci-release' }),
  'nuget choco': only({ publish: 'push, delete' }),
  pod: only({ publish: 'trunk push|delete|deprecate, repo push' }),
  'dart flutter': only({ publish: 'pub publish', dryRun: 'n' }),
  'cabal stack luarocks conan anaconda': only({ publish: 'upload' }),
  goreleaser: only({ publish: 'release, publish', dryRun: 'snapshot skip skip-publish' }),
  'ansible-galaxy': only({ publish: 'collection publish, role delete' }),
};
