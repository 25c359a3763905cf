import type { Command } from 'commander';
import { addConfigOption } from '../config-option.js';

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

export function addPolicyCommands(program: Command): void {
  addConfigOption(program);
  const policy = program.command('policy').description('Write, inspect, test and share the policy');

  policy
    .command('init')
    .description('Write a short commented policy file')
    .option('--project', "write the project's .curfew.yaml instead of your own policy")
    .addHelpText('after', examples('curfew policy init', 'curfew policy init --project'))
    .action(async (options) => (await import('./init.js')).init(options));

  policy
    .command('show')
    .description('Print the policy in force here, and where each entry came from')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('curfew policy show', 'curfew policy show --config draft.yaml'))
    .action(async (options) => (await import('./show.js')).show(options));

  policy
    .command('test')
    .description("Validate the policy and run its rules' examples; exit 1 if one fails")
    .addHelpText('after', examples('curfew policy test', 'curfew policy test --config draft.yaml'))
    .action(async () => (await import('./test.js')).test());

  policy
    .command('suggest')
    .description('Turn what `curfew run` refused into the smallest grants, and add them if you agree')
    .option('--session <id>', "a session's id, or its start (default: the latest run)")
    .option('--yes', 'add them without asking, apart from credentials and other risky ones')
    .addHelpText('after', examples('curfew policy suggest', 'curfew policy suggest --session 3f2a91c0'))
    .action(async (options) => (await import('./suggest.js')).suggest(options));

  policy
    .command('sync')
    .description('Fetch the policy named under `extends` now')
    .addHelpText('after', examples('curfew policy sync'))
    .action(async () => (await import('./share.js')).syncAll());

  policy
    .command('sign')
    .description('Sign a policy in place, so that others can extend it')
    .argument('<file>', 'the policy to publish')
    .option('--key <file>', 'an Ed25519 private key in PEM form (default: ~/.curfew/signing.key, made on first use)')
    .addHelpText('after', examples('curfew policy sign team.yaml', 'curfew policy sign team.yaml --key team.pem'))
    .action(async (file, options) => (await import('./share.js')).sign(file, options));

  program
    .command('trust')
    .description("Let this project's .curfew.yaml, as it is now, loosen the policy and run plugins")
    .option('--revoke', 'take the trust back')
    .addHelpText('after', examples('curfew policy show    # see what it would change', 'curfew trust'))
    .action(async (options) => (await import('./trust.js')).trust(options));
}
