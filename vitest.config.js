import { configDefaults, defineConfig } from 'vitest/config';

/** These call the source in the test's own process, and start no daemon, server or browser. */
const QUICK = ['test/{analysis,injection,loss,services}/**/*.test.js', 'test/**/*.quick.test.js'];
/** These drive the agents' real clients, which are downloaded once. */
const END_TO_END = ['test/e2e/**/*.test.js'];

const project = (name, options) => ({ extends: true, test: { name, ...options } });

export default defineConfig({
  test: {
    maxWorkers: '100%',
    // Many tests start real processes; these limits only catch a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
    // Compiling the source takes longer than most single files take to run.
    experimental: { fsModuleCache: true },
    projects: [
      // Files share a worker and its modules, so the source is loaded once.
      project('quick', { include: QUICK, isolate: false, setupFiles: 'test/support/shared-worker.js' }),
      project('integration', {
        include: ['test/**/*.test.js'],
        exclude: [...configDefaults.exclude, ...QUICK, ...END_TO_END],
        globalSetup: 'test/support/run-folder.js',
      }),
      project('e2e', { include: END_TO_END, globalSetup: 'test/support/run-folder.js' }),
    ],
  },
});
