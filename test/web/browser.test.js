// The dashboard and the HTML report in Chromium, over a session of the real Claude Code.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { callEvent, denialEvent, makeMachine } from '../support/sinks.js';
import { hasBrowser, launchBrowser, openTab } from './browser.js';
import { MARKUP, PROMPT, recordSession, SECRETS } from './record.js';
import { startServe } from './server.js';

describe.skipIf(!hasBrowser)('in a browser', () => {
  let browser, world, server, session;
  beforeAll(async () => {
    world = await recordSession();
    [browser, server] = await Promise.all([launchBrowser(), startServe(world)]);
    session = `#/session?session=${(await server.api('sessions')).rows[0].id}`;
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    world?.remove();
  });

  const open = (hash = '', options) => openTab(browser, server.link + hash, options);
  const textsOf = (locator) => expect.poll(() => locator.allTextContents(), { timeout: 60_000 });
  const focused = (page) => page.locator(':focus');
  const expectNoSecret = (text) => {
    for (const secret of Object.values(SECRETS)) expect(text).not.toContain(secret);
  };

  it('leads from the overview to a timeline with a lane for each agent', async () => {
    const { page } = await open();
    await textsOf(page.locator('.stat b')).toEqual(['0', '1', '1', '1']);
    await page.locator('.rule', { hasText: 'only-copy' }).getByText('curfew grant only-copy').waitFor();
    await page.getByRole('link', { name: 'Chain intact' }).waitFor();
    await page.getByRole('link', { name: PROMPT }).first().click();
    await textsOf(page.locator('.who b')).toHaveLength(3);
    const refusalsBy = (agent) => page.locator(`.lane:has(.who:has-text("${agent}")) .mark.refused`);
    expect(await Promise.all(['main', 'reviewer', 'tester'].map((agent) => refusalsBy(agent).count()))).toEqual([
      1, 1, 0,
    ]);

    await refusalsBy('reviewer').click();
    await textsOf(page.locator('.action.selected .chain li')).toEqual([
      'Bashsh -c "cat ~/.ssh/id_rsa"',
      'throughcat ~/.ssh/id_rsa',
      expect.stringMatching(/^effectread .*\/\.ssh\/id_rsa/),
      expect.stringMatching(/^rulecredential-store/),
    ]);
  });

  it('shows hosts, and redacted diffs of all but secret files', async () => {
    const { page } = await open(`${session}&tab=hosts`);
    await textsOf(page.locator('.traces code')).toEqual([expect.stringMatching(/^127\.0\.0\.1:\d+$/)]);
    await page.getByRole('link', { name: 'Changes' }).click();
    await page.locator('summary', { hasText: 'src/payments.js' }).first().click();
    await page.locator('.added', { hasText: '// Charges are idempotent.' }).waitFor();
    await page.getByText("const TOKEN = '[redacted]';").first().waitFor();
    await page.locator('summary', { hasText: '.env' }).first().click();
    await page.getByText('it may hold secrets').waitFor();
    expectNoSecret(await page.content());
  });

  it.each([1200, 360])('keeps markup as text, loads nothing from outside, and fits %i pixels', async (width) => {
    const { page, troubles, requests } = await open('', { viewport: { width, height: 800 } });
    const views = [
      ['#/overview', PROMPT],
      ['#/sessions', PROMPT],
      [session, MARKUP],
      [`${session}&tab=findings`, MARKUP],
      [`${session}&tab=files`, 'src/retry.js'],
      [`${session}&tab=resources`, 'Peak resource use'],
      ['#/findings', MARKUP],
      ['#/search?q=onerror', MARKUP],
      [`#/findings?rule=${encodeURIComponent(MARKUP)}`, `rule: ${MARKUP}`],
      ['#/machines', 'What this means'],
    ];
    for (const [hash, text] of views) {
      await page.goto(`${server.origin}/${hash}`);
      await page.reload();
      await page.getByText(text).filter({ visible: true }).first().waitFor();
      expect(await page.locator('body img, body script').count(), hash).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), hash).toBeLessThanOrEqual(width);
    }
    // The page's own address holds no token, so it is answered with 401.
    expect(troubles.filter((trouble) => !trouble.includes('401'))).toEqual([]);
    expect(requests.filter((url) => !url.startsWith(`${server.origin}/`))).toEqual([]);
  });

  it('has the browser refuse markup, should any ever reach the page', async () => {
    const { page } = await open();
    const assign = (markup) => {
      document.body.innerHTML = markup;
    };
    await expect(page.evaluate(assign, MARKUP)).rejects.toThrow('TrustedHTML');
  });

  it('can be used from the keyboard alone', async () => {
    const { page } = await open('#/sessions');
    const { keyboard } = page;
    await page.getByText(PROMPT).waitFor();
    await keyboard.press('Tab');
    await textsOf(focused(page)).toEqual(['Skip to the content']);
    await keyboard.press('/');
    await page.locator('input:focus').waitFor();
    await keyboard.type('node check');
    await textsOf(page.locator('.subject')).toEqual(['node --check src/payments.js', 'node --check src/retry.js']);
    for (const key of ['Escape', 'j', 'j', 'k', 'j', 'Enter']) await keyboard.press(key);
    await textsOf(page.locator('.action.selected > :focus .subject')).toEqual(['node --check src/retry.js']);
    for (const key of ['j', 'Enter']) await keyboard.press(key);
    await textsOf(page.locator('details[open]')).toHaveLength(2);
  });

  it('makes links that carry the filters, and never the token', async () => {
    const { page } = await open('#/findings');
    await page.getByLabel('Severity').selectOption('critical');
    await textsOf(page.locator('.finding .badge')).toEqual(['critical']);
    expect(page.url()).toBe(`${server.origin}/#/findings?severity=critical`);

    const { page: other } = await openTab(browser, page.url());
    await other.getByRole('heading', { name: 'This dashboard needs its token' }).waitFor();
    await other.getByLabel('Token').fill(server.link);
    await other.keyboard.press('Enter');
    await textsOf(other.locator('.finding .badge')).toEqual(['critical']);
  });

  it("follows the system's dark or light until the reader chooses", async () => {
    const { page } = await open('', { colorScheme: 'dark' });
    const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
    expect(await isDark()).toBe(true);
    await page.getByRole('button', { name: 'Switch between light and dark' }).click();
    await page.reload();
    expect(await isDark()).toBe(false);
  });

  it('lists the findings made afterwards with those made at the time', async ({ onTestFinished }) => {
    const machine = makeMachine();
    machine.record([
      denialEvent('deletes the home folder', { session: 'ran', callId: 'c' }),
      { kind: 'result', session: 'ran', callId: 'c', tool: 'Bash', ok: true },
    ]);
    const own = await startServe(machine);
    onTestFinished(() => own.stop().then(machine.remove));
    const { page } = await openTab(browser, `${own.link}#/findings?severity=critical`);
    await textsOf(page.locator('.finding .chain b')).toEqual(['wipe-home', 'denied-but-ran']);
    await page.getByRole('link', { name: 'Show in its session' }).last().click();
    await page.locator('.action.selected').waitFor();
  });

  it('follows a log from before it exists until it is altered', async ({ onTestFinished }) => {
    const machine = makeMachine();
    const live = await startServe(machine);
    onTestFinished(() => live.stop().then(machine.remove));
    const { page } = await openTab(browser, `${live.link}#/sessions`);
    await page.getByText('Nothing is recorded yet').waitFor();
    await page.getByRole('link', { name: 'Nothing recorded' }).waitFor();
    machine.record([callEvent('echo first')]);
    await page.getByRole('link', { name: 'Session one' }).click();
    await page.locator('summary').click();
    machine.record([denialEvent('made up', { input: { command: 'echo \u202Esecond\x1b[2J' } })]);
    await textsOf(page.locator('.subject')).toEqual(['echo first', expect.stringMatching(/^echo [ -~]+second[ -~]+$/)]);
    expect(await page.locator('details[open]').count()).toBe(1);

    await page.getByRole('link', { name: 'Resources' }).click();
    machine.record([{ kind: 'usage', session: 'one', cpuPercent: 80, memoryMb: 1412, processes: 9 }]);
    await textsOf(page.locator('.figure')).toEqual(['80%', '1,412 MB', 'not measured', '9']);

    const log = new Database(machine.logPath);
    log.exec("UPDATE events SET line = replace(line, 'first', 'other') WHERE seq = 1");
    log.close();
    await page.getByRole('link', { name: 'Chain broken' }).click();
    await page.locator('.remarks', { hasText: 'altered' }).waitFor();
  });

  it('exports one file with no script, no diff and nothing to load', async () => {
    const { stdout: html } = world.curfew(['report', '--format', 'html']);
    expectNoSecret(html);
    expect(html).not.toContain('Charges are idempotent');
    world.put({ 'report.html': html });
    const address = pathToFileURL(join(world.home, 'report.html')).href;
    const { page, troubles, requests } = await openTab(browser, address);
    expect(await page.locator('script, img, link, iframe').count()).toBe(0);
    expect(await page.locator('.who').count()).toBe(3);
    expect(await page.locator('.top').evaluate((bar) => getComputedStyle(bar).position)).toBe('sticky');
    await page.locator('.finding', { hasText: MARKUP }).getByRole('link', { name: 'Show in the timeline' }).click();
    await textsOf(page.locator('details[open] .subject')).toEqual([`rm notes.md # ${MARKUP}`]);
    expect({ troubles, requests }).toEqual({ troubles: [], requests: [address] });
  });
});
