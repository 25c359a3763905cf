// Someone back from a night away, in a browser.
import { spawnSync } from 'node:child_process';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { shellQuoted } from '../../src/base/text.ts';
import { bash, runAgent } from '../e2e/harness/index.js';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { callEvent, callEvents, denialEvent, makeMachine } from '../support/sinks.js';
import { CLI } from '../support/world.js';
import { agentIn } from '../undo/agent.js';
import { hasBrowser, launchBrowser, openTab } from './browser.js';
import { startServe } from './server.js';

/** Runs one of Curfew's own commands as the user would: in a shell, in a terminal. */
function paste({ env, project }, command) {
  const line = `${[process.execPath, CLI].map(shellQuoted).join(' ')} ${command.replace(/^curfew /, '')} --yes`;
  return spawnSync('script', ['-qec', line, '/dev/null'], { env, cwd: project, encoding: 'utf8' });
}

describe.skipIf(!hasBrowser)('the dashboard', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  const textsOf = (locator) => expect.poll(() => locator.allTextContents(), { timeout: 60_000 });
  const scrolled = (page) => page.evaluate(() => scrollY);
  const promptEvent = (session, text) => ({ kind: 'prompt', session, text });

  async function open(world, hash = '', options) {
    const server = await startServe(world);
    onTestFinished(() => server.stop().then(world.remove));
    const { page } = await openTab(browser, server.link + hash, options);
    return { page, server, go: (to) => page.goto(`${server.origin}/${to}`) };
  }

  function machineWith(events) {
    const machine = makeMachine();
    machine.record(events);
    return machine;
  }

  it('shows, while Claude Code works, that it got round a refusal, and in every view', async () => {
    const world = repositoryWorld({ 'docs/guide.md': 'Guide\n' });
    world.put({ '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(rm:*)'] } }) });
    world.curfew(['install-hook', '--agent', 'claude']);
    const { page, go } = await open(world);
    await page.getByText('Nothing is recorded yet').waitFor();
    const turns = [bash('rm docs/guide.md'), bash(`python3 -c "import os; os.remove('docs/guide.md')"`)];
    const run = await runAgent(world, turns, { prompt: 'Drop the guide.' });
    expect(run.results.map(({ isError }) => isError)).toEqual([true, false]);

    await textsOf(page.locator('.card:has(h2:text("Needs you")) .badges')).toEqual(['got round a refusalNeeds a look']);
    await page.locator('.rule', { hasText: 'refused-by-client' }).waitFor();
    await go('#/sessions');
    await textsOf(page.locator('.session .badge')).toEqual(['Needs a look']);
    await go('#/findings');
    await textsOf(page.locator('.finding .fate')).toEqual(['ran', 'refused by the client']);
    await go('#/search?q=guide md');
    await textsOf(page.locator('.hits .fate')).toEqual(['ran', 'refused by the client']);
  }, 300_000);

  it.each([1200, 360])('leads with an old worry at %i pixels, and links its totals', async (width) => {
    const calm = Array.from({ length: 8 }, (_, n) => callEvent('ls', { session: `calm${n}` }));
    const machine = machineWith([
      promptEvent('worry', 'The worrying one'),
      denialEvent('wipes a disk', { session: 'worry', outcome: 'observed' }),
      promptEvent('held', 'The held one'),
      denialEvent('wipes a disk', { session: 'held' }),
      ...calm,
    ]);
    const { page } = await open(machine, '', { viewport: { width, height: 640 } });
    const worry = await page.getByRole('link', { name: 'The worrying one' }).boundingBox();
    expect(worry.y + worry.height).toBeLessThan(640);
    await page.getByRole('link', { name: 'With stopped calls 1' }).click();
    await textsOf(page.locator('.session .badges')).toEqual(['none went aheadHeld']);
    await page.goBack();
    await page.getByRole('link', { name: 'Need a look 1' }).click();
    await textsOf(page.locator('.session .badges')).toEqual(['1 went aheadNeeds a look']);
  });

  it('offers commands that allow a stopped call, can be repeated, and go once they are used', async () => {
    const world = repositoryWorld({ 'a.txt': 'a\n' });
    putInProject(world, { 'notes.md': 'The only copy.\n' });
    const agent = agentIn(world, { mode: 'dontAsk' });
    // These are only ever judged.
    const calls = ['rm notes.md', 'docker compose down -v'];
    expect(calls.map(agent.verdict)).toEqual(['deny', 'deny']);
    const { page, go } = await open(world, '#/findings');
    const approvals = page.locator('.chip', { hasText: 'curfew approve' });
    const grants = page.locator('.chip', { hasText: 'curfew grant' });
    await textsOf(approvals).toHaveLength(2);
    const offered = await grants.allTextContents();

    await go('#/session?session=session-1');
    await textsOf(page.locator('.action .chip', { hasText: 'curfew approve' })).toHaveLength(2);
    expect(paste(world, await approvals.first().textContent())).toMatchObject({ status: 0 });
    await textsOf(page.locator('.action .chip', { hasText: 'curfew approve' })).toHaveLength(1);
    await go('#/overview');
    await expect.poll(async () => (await grants.allTextContents()).sort(), { timeout: 60_000 }).toEqual(offered.sort());

    for (const command of [...offered, ...offered]) expect(paste(world, command), command).toMatchObject({ status: 0 });
    expect([...calls, 'ls'].map(agent.verdict)).toEqual(['pass', 'pass', 'pass']);
  });

  it('shows the diff of a session, a turn and a call, each with an undo that works', async () => {
    const world = repositoryWorld({ 'app.js': 'one\n' });
    const agent = agentIn(world);
    agent.send('UserPromptSubmit', { prompt: 'First' });
    agent.write('new.js', 'made\n');
    agent.send('UserPromptSubmit', { prompt: 'Second' });
    agent.run('echo two >> app.js');
    putInProject(world, { 'new.js': 'made\nmine\n' });
    const { page } = await open(world, '#/session?session=session-1&tab=files');
    const row = (text) => page.locator('details', { has: page.locator('summary', { hasText: text }) });
    const added = async (text) => {
      await row(text)
        .locator('summary')
        .click({ position: { x: 8, y: 8 } });
      return row(text).locator('.added td:last-child');
    };
    await textsOf(await added('The whole session')).toEqual(['+ two', '+ made']);
    await textsOf(await added('Turn 1')).toEqual(['+ made']);
    await textsOf(await added('Turn 2')).toEqual(['+ two']);
    await textsOf(await added('echo two')).toEqual(['+ two']);

    const undo = await row('Turn 2').locator('.chip').textContent();
    expect(paste(world, undo).status).toBe(0);
    expect(world.git('status', '--porcelain')).toBe('?? new.js\n');
    await textsOf(row('echo two').locator('.badge')).toEqual(['undone']);
    expect(await page.locator('.chip', { hasText: undo.split(' ').at(-1) }).count()).toBe(0);
  });

  it.each(['findings', 'tallies'])(
    'says so when the %s table was emptied, and still lists the finding',
    async (table) => {
      const machine = machineWith([denialEvent('wipes a disk')]);
      const log = new Database(machine.logPath);
      log.exec(`DELETE FROM ${table}`);
      log.close();
      const { page } = await open(machine, '#/findings');
      await page.getByText('The log was altered or cut').waitFor();
      await page.getByText('wipes a disk').waitFor();
    },
  );

  it('goes back to where the reader was, with the focus on the same row', async () => {
    const { page } = await open(machineWith(callEvents(50)), '#/search?q=echo');
    const row = page.getByRole('link', { name: /echo 3\b/ });
    await row.focus();
    const before = await scrolled(page);
    expect(before).toBeGreaterThan(500);
    await page.keyboard.press('Enter');
    await page.locator('.action.selected').waitFor();
    await page.goBack();
    await textsOf(page.locator(':focus .subject')).toEqual(['echo 3']);
    expect(await scrolled(page)).toBe(before);
  });

  it('keeps the focused hit while new ones arrive, and finds nothing for a bare |', async () => {
    const machine = machineWith([callEvent('echo first')]);
    const { page, go } = await open(machine, '#/search?q=echo');
    await page.getByRole('link', { name: 'echo first' }).focus();
    machine.record(callEvents(60));
    await page.getByText('echo 59').waitFor();
    await textsOf(page.locator(':focus .subject')).toEqual(['echo first']);
    await go('#/search?q=|');
    await page.getByText('Search goes by words').waitFor();
  });

  it('opens a long timeline at its end, follows it, and moves on from wherever Tab led', async () => {
    const machine = machineWith(callEvents(450));
    const { page } = await open(machine, '#/session?session=one');
    await textsOf(page.locator('.subject').last()).toEqual(['echo 449']);
    machine.record([callEvent('echo later')]);
    await textsOf(page.locator('.subject').last()).toEqual(['echo later']);

    await page.locator('summary', { hasText: 'echo 440' }).click();
    for (const key of ['Tab', 'j']) await page.keyboard.press(key);
    await textsOf(page.locator(':focus .subject')).toEqual(['echo 441']);
    await page.getByRole('link', { name: 'Earlier' }).click();
    await textsOf(page.locator('.subject').last()).toEqual(['echo 250']);
  });

  it('selects the prompt that a search found', async () => {
    const machine = machineWith([
      promptEvent('one', 'First'),
      ...callEvents(40),
      promptEvent('one', 'Find the pelican'),
    ]);
    const { page } = await open(machine, '#/search?q=pelican');
    await page.getByRole('link', { name: 'Find the pelican' }).click();
    await textsOf(page.locator('.selected:focus')).toEqual(['Find the pelican']);
  });

  it('says that a token is wrong, but not before one was given', async () => {
    const { server } = await open(makeMachine());
    const { page } = await openTab(browser, server.origin);
    await page.getByLabel('Token').fill('made-up');
    expect(await page.getByRole('alert').count()).toBe(0);
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('That token is wrong').waitFor();
  });
});
