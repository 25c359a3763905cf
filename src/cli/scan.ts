import type { Command } from 'commander';
import { printable } from '../base/text.js';
import { DAY_MS } from '../base/units.js';
import { commandLine } from './config-option.js';
import { wholeNumber } from './whole-number.js';

interface Flags {
  readonly config?: string;
  readonly days?: number;
  readonly examples: number;
  readonly json?: boolean;
}

export function addScan(program: Command): void {
  program
    .command('scan')
    .summary('Show what Curfew would have stopped in past sessions')
    .description("Judge the agents' transcripts that are already on disk. Nothing is run or recorded.")
    .argument('[paths...]', 'transcripts, or folders of them (default: where the agents keep theirs)')
    .option('--config <file>', 'show which verdicts this policy would change')
    .option('--days <n>', 'only calls from the last n days', wholeNumber(1, 36_500))
    .option('--examples <n>', 'calls to show for each rule', wholeNumber(0, 10_000), 3)
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      `
Examples:
  curfew scan
  curfew scan --days 7 --examples 20
  curfew scan --config stricter.yaml`,
    )
    .action(run);
}

async function run(paths: string[], { config, days, examples, json }: Flags): Promise<void> {
  const { scan } = await import('../reports/scan/scan.js');
  const { renderScan } = await import('../reports/scan/render.js');
  const { ProgressBar } = await import('../reports/scan/progress.js');
  const { terminalOf } = await import('../base/terminal.js');
  const bar = new ProgressBar(process.stderr);
  const result = await scan({
    paths,
    env: process.env,
    config: commandLine().config,
    candidate: config,
    since: days === undefined ? undefined : new Date(Date.now() - days * DAY_MS).toISOString(),
    examples,
    onProgress: (fraction, calls) => bar.show(fraction, `${calls} calls`),
  }).finally(() => bar.clear());
  for (const notice of result.notices) console.error(printable(notice));
  console.log(json ? JSON.stringify(result, null, 2) : renderScan(result, terminalOf(process.stdout)));
}
