import { type Command, InvalidArgumentError } from 'commander';
import type { ServeOptions } from '../reports/web/serve.js';
import { commandLine } from './config-option.js';

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('Give a port, 0 to 65535.');
  return Number(text);
}

function hours(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError('Give a number of hours, such as 72.');
  return Number(text);
}

function hostName(text: string): string {
  if (!/^(?:[\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i.test(text))
    throw new InvalidArgumentError('Give a name or an address, without scheme, port or brackets.');
  return text;
}

async function run(options: ServeOptions): Promise<void> {
  const { serve } = await import('../reports/web/serve.js');
  const { link, exposed, close } = await serve({ ...options, config: commandLine().config }, process.env);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, close);
  console.log(link);
  const entry = link.includes('?token=') ? 'Open this link' : 'Open this link, and enter the configured token';
  console.error(`${entry}. The dashboard is read-only. Ctrl-C stops it.`);
  if (exposed) console.error('Other machines can reach it, in clear text. Put it behind a proxy that provides TLS.');
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description("Show the log in a browser: this machine's, or a team's")
    .option('--port <port>', 'the port; 0 picks a free one (default: 7411, or a free one if that is taken)', port)
    .option('--host <address>', 'the address to bind; beyond loopback, set CURFEW_SERVE_TOKEN', hostName, '127.0.0.1')
    .option(
      '--allow-host <name>',
      'also answer to this host name; may be repeated',
      (name, names: string[]) => [...names, hostName(name)],
      [],
    )
    .option('--db <url>', "a team's PostgreSQL database; its password comes from CURFEW_POSTGRES_PASSWORD")
    .option('--silent-after <hours>', 'with --db, when a machine counts as silent', hours, 24)
    .addHelpText(
      'after',
      `
Examples:
  curfew serve
  curfew serve --db postgres://reader@db.example.com/audit
  curfew serve --db postgres://reader@db.example.com/audit --host 0.0.0.0 --allow-host curfew.example.com`,
    )
    .action(run);
}
