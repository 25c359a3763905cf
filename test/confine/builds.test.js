// Real package managers, offline, against the same work unconfined.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { describeUnprivileged, expectSameAsOutside, mustRun, serve } from './support.js';

/** The first example of docs/policy.md, for this project. */
function examplePolicy(world) {
  const page = readFileSync(new URL('../../docs/policy.md', import.meta.url), 'utf8');
  world.put({ '.curfew/my-policy.js': 'module.exports = class { evaluate() { return true; } };' });
  return parse(/```yaml\n([^`]*)```/.exec(page)[1].replace('/home/user/project', world.project));
}

/** Every name is a package that exports that name. */
async function useRegistry(world) {
  const { port } = await serve(undefined, ({ url }, response) => {
    const name = url.slice(1).replace('.tgz', '');
    const manifest = { name, version: '1.0.0', dist: { tarball: `http://127.0.0.1:${port}/${name}.tgz` } };
    if (!url.endsWith('.tgz'))
      return response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': manifest } }));
    world.put({
      '../source/package.json': JSON.stringify(manifest),
      '../source/index.js': `module.exports = '${name}';`,
    });
    response.end(execFileSync('tar', ['cz', '-C', world.root, 'source']));
  });
  world.put({
    '.npmrc': `registry=http://127.0.0.1:${port}/\nupdate-notifier=false\naudit=false\nfund=false\n`,
    'project/package.json': '{}',
  });
}

const DEBIAN_MAVEN = '/usr/share/maven-repo';
const plugin = (name) => {
  const versions = readdirSync(`${DEBIAN_MAVEN}/org/apache/maven/plugins/${name}`);
  const newest = versions.sort(new Intl.Collator('en', { numeric: true }).compare).at(-1);
  return `<plugin><artifactId>${name}</artifactId><version>${newest}</version></plugin>`;
};

describeUnprivileged('builds', (machine) => {
  test.each(['settings', 'variable'])("npm's cache may be moved by its %s, which opens nothing else", async (by) => {
    const script = 'npm install left >/dev/null; node -p \'require("left")\'';
    const moved = async (world) => {
      await useRegistry(world);
      world.put({ 'data/notes.txt': 'mine' });
      if (by === 'variable') return { env: { npm_config_cache: join(world.home, 'data') } };
      world.put({ '.npmrc': `${world.read('.npmrc')}cache=~/data\n` });
      return {};
    };
    const { world } = await expectSameAsOutside(machine, script, moved);
    expect((await world.run('cat ~/data/notes.txt || echo x > ~/data/new', await moved(world))).code).not.toBe(0);
  });

  describe.each([
    ['no policy', () => undefined],
    ['the example policy', examplePolicy],
  ])('with %s', (_, policyFor) => {
    const build = (script, prepare) =>
      expectSameAsOutside(machine, script, async (world) => ({ env: await prepare(world), policy: policyFor(world) }));

    test('npm installs from a registry', async () => {
      const { run } = await build('npm install --silent one; node -p "require(\'one\')"', useRegistry);
      expect(run.stdout).toBe('one\n');
    });

    test('pnpm uses one store, inside and outside', async () => {
      const env = (world) => ({ PATH: `${world.home}/.local/bin:${world.env.PATH}` });
      const script = "pnpm add --silent two; node -p \"require('one') + require('two')\"; ls -A";
      const { world } = await build(script, async (one) => {
        await useRegistry(one);
        mkdirSync(join(one.home, '.local/bin'), { recursive: true });
        symlinkSync(join(one.package, 'node_modules/pnpm/bin/pnpm.cjs'), join(one.home, '.local/bin/pnpm'));
        await mustRun(one, 'pnpm add one', { env: env(one) });
        return env(one);
      });
      await mustRun(world, 'pnpm add three', { env: env(world) });
    });

    test('cargo builds with a first git dependency', async () => {
      const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
      const { run } = await build('cargo run --quiet; ls ~/.cargo/git/db | wc -l', async (world) => {
        world.put({
          '../tmp/answer/Cargo.toml': crate('answer'),
          '../tmp/answer/src/lib.rs': 'pub const IT: u8 = 42;',
          'project/Cargo.toml': `${crate('app')}[dependencies]\nanswer = { git = "file://${world.temp}/answer" }\n`,
          'project/src/main.rs': 'fn main() { println!("{}", answer::IT); }',
        });
        await mustRun(world, 'cd "$TMPDIR/answer"; git init -q; git add .; git commit -qm first');
      });
      expect(run.stdout).toBe('42\n1\n');
    });

    test('Maven fetches its plugins from the mirror in its settings, and compiles', async () => {
      const { run } = await build('mvn --quiet --batch-mode compile >&2; java -cp target/classes App', (world) => {
        world.put({
          '.m2/settings.xml': `<settings>
            <servers><server><id>other</id><username>dev</username><password>made-up-42</password></server></servers>
            <mirrors><mirror><id>local</id><mirrorOf>*</mirrorOf><url>file://${DEBIAN_MAVEN}</url></mirror></mirrors>
          </settings>`,
          'project/pom.xml': `<project><modelVersion>4.0.0</modelVersion>
            <groupId>example</groupId><artifactId>app</artifactId><version>1</version>
            <properties><maven.compiler.release>11</maven.compiler.release></properties>
            <build><plugins>${plugin('maven-compiler-plugin')}${plugin('maven-resources-plugin')}</plugins></build>
          </project>`,
          'project/src/main/java/App.java':
            'class App { public static void main(String[] a) { System.out.println(42); } }',
        });
        // Java takes the home folder from the user's account, not from HOME.
        return { MAVEN_OPTS: `-Duser.home=${world.home} -XX:TieredStopAtLevel=1` };
      });
      expect(run.stdout).toBe('42\n');
    });
  });
});
