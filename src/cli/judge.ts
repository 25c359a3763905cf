import { type Command, Option } from 'commander';
import { printable } from '../base/text.js';
import type { Selection } from '../reports/model-judge/judge.js';
import { commandLine } from './config-option.js';
import { wholeNumber } from './whole-number.js';

interface Flags extends Selection {
  readonly run?: boolean;
  readonly viaClaudeCode?: boolean;
}

export function addJudge(program: Command): void {
  program
    .command('judge')
    .summary('Ask a model whether off-task searches served the brief')
    .description(
      'Ask a model about searches that share few words with the brief. Only estimates, unless --run is given.',
    )
    .option('--session <id>', "a session, by the start of its id (default: this project's latest)")
    .addOption(new Option('--all', 'every session, latest first').conflicts('session'))
    .option('--run', 'send the requests, one for each agent, and record the opinions')
    .option('--model <name>', 'the model to ask', 'claude-haiku-5-5')
    .option('--max <n>', 'the most findings to ask about', wholeNumber(1, 100_000), 100)
    .option('--via-claude-code', 'use your Claude Code login, with tools off, instead of ANTHROPIC_API_KEY')
    .addHelpText(
      'after',
      `
Examples:
  curfew judge
  curfew judge --run --via-claude-code
  curfew judge --run --all --max 500`,
    )
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { judgeCase, leftOut, planJudging, renderEstimate, renderJudged } = await import(
    '../reports/model-judge/judge.js'
  );
  const { env } = process;
  const plan = planJudging(flags, commandLine());
  if (plan.cases.length === 0) console.log('There are no off-task findings left to judge.');
  else if (!flags.run) console.log(renderEstimate(plan, flags.model));
  else {
    const ask = flags.viaClaudeCode
      ? (await import('../reports/model-judge/claude-code.js')).claudeCodeModel(flags.model, env)
      : (await import('../reports/model-judge/api.js')).apiModel(flags.model, env);
    for (const one of plan.cases) {
      const judged = await judgeCase(one, ask, flags.model, env);
      console.log(renderJudged(one, judged));
      if (!judged.problem) continue;
      console.error(printable(`curfew: ${one.label}: ${judged.problem}. Run this again to ask about what is left.`));
      process.exitCode = 1;
    }
  }
  for (const line of leftOut(plan)) console.log(line);
}
