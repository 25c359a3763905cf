import { confirm } from '../../base/confirm.js';
import { attempt, UserError } from '../../base/errors.js';
import { isBelow } from '../../base/paths.js';
import { stateDirOf } from '../../base/state.js';
import { counted, printable } from '../../base/text.js';
import type { StoredEvent } from '../../core/model/event.js';
import { judgeContext } from '../../guard/judge/context.js';
import { makePath } from '../../runtime/sandbox/granted-paths.js';
import { type Suggestion, suggestionsFrom } from '../../runtime/sandbox/suggestions.js';
import { logPathIn } from '../../state/log/files.js';
import { LogReader } from '../../state/log/read/reader.js';
import { addToPolicyList } from '../../state/policy/edit.js';
import { policyFileOf, requirePolicy } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

const print = (line: string): void => console.log(printable(line));

function eventsOfRun(prefix: string | undefined): StoredEvent[] {
  const reader = LogReader.open(logPathIn(stateDirOf(process.env)));
  try {
    const isRun = ({ id }: { id: string }): boolean => reader?.latest(id, ['session'], 1, '"layers":').length === 1;
    const session = prefix === undefined ? reader?.sessions().find(isRun) : reader?.session(prefix);
    if (reader && session) return reader.events(session.id);
    throw new UserError(
      prefix === undefined ? 'Nothing has been run with `curfew run` yet.' : `No session starts with "${prefix}".`,
      1,
    );
  } finally {
    reader?.close();
  }
}

export async function suggest({ session, yes }: { session?: string; yes?: boolean }): Promise<void> {
  const events = eventsOfRun(session);
  const request = commandLine(events[0]?.project);
  const { policy, facts } = judgeContext({ ...request, startDir: request.startDir ?? '.' }, requirePolicy);
  const confined = events.filter((event) => event.kind === 'confinement');
  const suggestions = suggestionsFrom(
    confined.flatMap(({ grant }) => grant ?? []),
    policy,
    facts,
  );
  const written = ({ entry }: Suggestion): string =>
    isBelow(entry, facts.home) ? `~${entry.slice(facts.home.length)}` : entry;
  const name = `Session ${events[0]?.session.slice(0, 8)}`;
  const file = policyFileOf(request);

  print(
    suggestions.length > 0
      ? `${name} lacked these grants:`
      : `${name} lacked no grant that the policy does not have now.`,
  );
  const isLocked = ({ list }: Suggestion): boolean => policy.locked.some((key) => list.startsWith(`${key}.`));
  for (const one of suggestions) {
    const note = isLocked(one) ? "Only your team's policy can add this." : one.risk && `! ${one.risk}`;
    print(`  ${one.list}: ${written(one)}${note ? `    ${note}` : ''}`);
  }
  const addable = suggestions.filter((one) => !isLocked(one));
  const others = confined.filter(({ refused, findings, grant }) => refused && findings && !grant).length;
  if (others > 0) print(`No grant lifts ${counted(others, 'other refusal')}. See \`curfew report\`.`);
  if (addable.length === 0) return;
  if (!yes && !process.stdin.isTTY)
    return print(`Nothing was changed. To add them to ${file}, run this in a terminal or with --yes.`);

  const plain = addable.filter(({ risk }) => !risk);
  const risky = addable.filter(({ risk }) => risk);
  const question = `Add ${risky.length > 0 ? 'those without a "!"' : 'them'} to ${printable(file)}, for every project?`;
  const agreed = plain.length > 0 && (yes || (await confirm(question))) ? [...plain] : [];
  for (const one of yes ? [] : risky)
    if (await confirm(printable(`Add ${one.list}: ${written(one)}? ${one.risk}`))) agreed.push(one);

  for (const one of agreed) {
    addToPolicyList(file, one.list.split('.'), [written(one)]);
    // The name alone may not tell a run which of the two to make.
    if (one.missing) attempt(() => makePath(one.entry, one.missing === 'file'));
  }
  print(
    agreed.length > 0
      ? `Added ${counted(agreed.length, 'grant')} to ${file}, for the next run.`
      : 'Nothing was changed.',
  );
  if (yes && risky.length > 0)
    print('Those with a "!" were left out. To add one, run this in a terminal without --yes.');
}
