// `--config`, and the policy as a command that the user typed sees it.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { printable } from '../base/text.js';
import type { Policy } from '../core/model/policy.js';
import { explainedErrors, type PolicyRequest, resolvePolicy } from '../state/policy/resolve.js';

let config: string | undefined;

/** `--config` goes before or after any command's name. A command that has one of its own gives it its own meaning. */
export function addConfigOption(command: Command): void {
  if (!command.options.some(({ long }) => long === '--config'))
    command.option('--config <file>', 'use this policy instead of your own').on('option:config', (file: string) => {
      config = resolve(file);
    });
  command.hook('preSubcommand', (_, subcommand) => addConfigOption(subcommand));
}

export const commandLine = (startDir = '.'): PolicyRequest => ({ env: process.env, config, startDir });

/** What the hooks would use. Errors go to standard error. */
export function policyInForce(startDir?: string): Policy {
  const loaded = resolvePolicy(commandLine(startDir));
  for (const line of explainedErrors(loaded).flatMap((error) => error.split('\n'))) console.error(printable(line));
  return loaded.policy;
}
