// Verifies the store, or an export of it.
import { messageOf, UserError } from '../../../base/errors.js';
import { type Mark, ORIGIN } from '../chain.js';
import { ChainCheck } from '../chain-check.js';
import { LogKey } from '../head.js';
import { linesInFile } from '../read/line-file.js';
import { LogReader } from '../read/reader.js';
import { Inspection } from './inspection.js';
import { looksLikeSeal, publicKeyOf, readSeal, type Seal } from './seal.js';

export interface Verification {
  readonly events: number;
  readonly last?: Mark;
  /** None means intact. */
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

export function verifyStore(path: string): Verification {
  const inspection = new Inspection(path);
  for (const _ of inspection.pages());
  const { chain, key, problems } = inspection;
  const signer = key && chain.events > 0 ? [`Exports of this log are signed by ${publicKeyOf(key)}.`] : [];
  return { events: chain.events, last: chain.last, problems, notes: [...chain.notes, ...signer] };
}

/** `logPath` is this machine's log, which need not exist. */
export async function verifyExport(file: string, logPath: string): Promise<Verification> {
  // Only the last line says which kind of export it is. Until a second session shows up, it may be either.
  const asLog = new ChainCheck('log');
  let asSession: ChainCheck | undefined = new ChainCheck('session');
  let closing: string | undefined;
  let overruns = false;
  for await (const line of linesOf(file)) {
    if (closing) overruns = true;
    else if (looksLikeSeal(line)) closing = line;
    else {
      const event = asLog.add(line);
      if (event && asLog.first && event.session !== asLog.first.session) asSession = undefined;
      asSession?.add(line);
    }
  }

  if (!closing && !asLog.first && asLog.events > 0) throw new UserError(notAnExport(file));

  const seal = closing ? readSeal(closing) : undefined;
  const chain = (seal && seal.session === undefined ? undefined : asSession) ?? asLog;
  const problems = chain.finish();
  if (!closing)
    problems.push(
      'the closing seal is missing: the file was cut, or is not from `curfew export` (check a file sink with --against FOLDER)',
    );
  else if (!seal) problems.push('the closing seal was altered');
  else if (seal.events !== chain.events)
    problems.push(`it was sealed with ${seal.events} events, and holds ${chain.events}`);
  else if (problems.length === 0 && seal.prev !== (chain.last?.hash ?? ORIGIN))
    problems.push('these are not the events that were sealed');
  if (overruns) problems.push('lines were added after the closing seal');
  for (const damage of seal?.damage ?? [])
    if (!problems.includes(damage)) problems.push(`when it was exported, ${damage}`);

  const origin = seal ? originOf(seal, chain, logPath) : {};
  return {
    events: chain.events,
    last: chain.last,
    problems: problems.concat(origin.problem ?? []),
    notes: chain.notes.concat(origin.note ?? []),
  };
}

const notAnExport = (file: string): string =>
  `No line of ${file} is as \`curfew export\` writes it. An export that was compressed, reformatted or saved in another encoding than UTF-8 must be turned back first. To check a copy of audit.db, set CURFEW_HOME to its folder and name no file.`;

function originOf({ publicKey }: Seal, { first }: ChainCheck, logPath: string): { problem?: string; note?: string } {
  const key = LogKey.read(logPath);
  if (key && publicKeyOf(key) === publicKey) return { note: "It was signed with this machine's key." };
  const reader = LogReader.open(logPath);
  const local = first && reader?.after(first.seq - 1, 1)[0];
  const isFromHere = local && local.id === first.id && local.ts === first.ts;
  reader?.close();
  return isFromHere
    ? { problem: "it holds events of this machine's log, but was signed with another key" }
    : {
        note: `It was signed by ${publicKey}. \`curfew verify\` on the machine that it came from must print the same key.`,
      };
}

async function* linesOf(file: string): AsyncGenerator<string> {
  try {
    yield* linesInFile(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}. Name a file that \`curfew export\` wrote.`);
  }
}
