import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { printable } from '../../base/text.js';
import { compile } from '../../state/policy/compile/index.js';
import { copyOf } from '../../state/policy/remote/copy.js';
import { sync } from '../../state/policy/remote/sync.js';
import { resolvePolicy } from '../../state/policy/resolve.js';
import { publicKeyOf, signPolicy } from '../../state/policy/signature.js';
import { readPolicyFile } from '../../state/policy/store.js';
import { commandLine } from '../config-option.js';

function ownKeyFile(): string {
  const file = join(stateDirOf(process.env), 'signing.key');
  if (existsSync(file)) return file;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const pem = generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' });
  writeFileSync(file, pem, { flag: 'wx', mode: 0o600 });
  console.error(printable(`Made a signing key, ${file}. Keep a copy: every update must be signed with it.`));
  return file;
}

function readKey(file: string): KeyObject {
  try {
    const key = createPrivateKey(readFileSync(file));
    if (key.asymmetricKeyType !== 'ed25519') throw new Error(`it is ${key.asymmetricKeyType}`);
    return key;
  } catch (error) {
    throw new UserError(
      `${file} is not an Ed25519 private key (${messageOf(error)}). \`openssl genpkey -algorithm ed25519\` makes one.`,
    );
  }
}

export function sign(file: string, options: { key?: string }): void {
  const bytes = readPolicyFile(file);
  if (!bytes) throw new UserError(`${file}: no such file`);
  compile({ name: file, kind: 'remote', bytes });
  const key = readKey(options.key ?? ownKeyFile());
  const { text, serial } = signPolicy(bytes, key);
  writeFileSync(file, text);
  console.error(printable(`Signed ${file} (serial ${serial}). Publish it, and give its address this pin:`));
  console.log(`#public_key=${publicKeyOf(key)}`);
}

export async function syncAll(): Promise<void> {
  const stateDir = stateDirOf(process.env);
  const { remotes, errors, notices } = resolvePolicy({ ...commandLine(), refresh: false });
  if (remotes.length === 0)
    throw new UserError(
      [
        ...errors.map(({ message }) => message),
        ...notices,
        'Nothing to fetch: no trusted policy here has `extends`.',
      ].join('\n'),
    );
  const failures: string[] = [];
  for (const remote of remotes) {
    try {
      console.log(printable(`${remote.url}: ${await sync(stateDir, remote)}`));
    } catch (error) {
      const standIn = copyOf(stateDir, remote) ? 'The last good copy stays in force.' : 'Until it is, every call asks.';
      failures.push(`${messageOf(error)}\n${standIn}`);
    }
  }
  if (failures.length > 0) throw new UserError(failures.join('\n'), 1);
}
