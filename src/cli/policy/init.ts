import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundlePath } from '../../base/bundles.js';
import { codeOf, UserError } from '../../base/errors.js';
import { printable } from '../../base/text.js';
import { machineFacts } from '../../state/facts/index.js';
import { PROJECT_POLICY } from '../../state/policy/layer.js';
import { policyFileOf } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

const TEMPLATE = `# Curfew's built-in rules apply without any of this. Uncomment what you need, then run \`curfew policy test\`.
# Deny beats allow. Where an allow list is set, everything else of its kind is refused.

# mode: observe                  # record verdicts, block nothing

# filesystem:
#   deny_paths: [~/Documents, "*.sqlite"]
#   write:
#     deny_paths: ["migrations/**"]

# network:
#   allow_hosts: [localhost, github.com, "*.example.com:443"]

# commands:
#   deny_patterns: ["git push --force"]
#   ask_patterns: ["terraform apply"]

# git: { protected_branches: [main] }           # a push to one asks

# grants:                        # each lifts one rule for one case; \`curfew approve ID --always\` writes them
#   - { rule: destroy-storage, command: "docker compose down -v" }

# run:                           # for \`curfew run\`; \`curfew policy suggest\` writes these
#   readable: [~/notes]
#   env: [NPM_TOKEN]

# resources: { max_memory_mb: 4096, max_disk_gb: 10 }

# rules:
#   - action: send_email
#     condition: { field: to, op: not_in, value: [boss@example.com] }
#     reason: Only approved recipients
#     examples: { block: [{ to: other@example.com }], pass: [{ to: boss@example.com }] }

# overrides: { privilege-escalation: deny }     # a built-in rule's id: pass, ask or deny
`;

export function projectPolicyFile(): string {
  const [root] = machineFacts({ startDir: process.cwd(), env: process.env }).projectRoots;
  if (!root) throw new UserError('This folder is not a project. Change to one, then try again.');
  return join(root, PROJECT_POLICY);
}

export function init({ project }: { project?: boolean }): void {
  const file = project ? projectPolicyFile() : policyFileOf(commandLine());
  // A project's file is shared, so it names no path on this machine.
  const schema = pathToFileURL(join(bundlePath('..'), 'schema/policy.schema.json'));
  const text = project ? TEMPLATE : `# yaml-language-server: $schema=${schema}\n${TEMPLATE}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(file, text, { flag: 'wx', mode: project ? 0o666 : 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    throw new UserError(`${file} already exists and was left as it is. Edit it, or move it away first.`, 1);
  }
  console.log(`Wrote ${printable(file)}`);
}
