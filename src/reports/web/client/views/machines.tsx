// Whether the record can be trusted: this machine's chain, or each of a team's.
import { useContext } from 'preact/hooks';
import { counted } from '../../../../base/text.js';
import type { Machine, Status } from '../../api.js';
import { Badge, Card, Empty, number, Stat, type Tone } from '../../parts/basics.js';
import { Ago, Heading } from '../controls.js';
import { href } from '../route.js';
import { StatusContext } from '../server.js';

const CHAIN_TONES: Record<Machine['chain'], Tone> = { intact: 'good', broken: 'bad', checking: 'plain' };

function healthOf({ team, machines }: Status): [Tone, string] {
  const [own] = machines;
  if (machines.every(({ lastSeq, chain }) => lastSeq === 0 && chain === 'intact')) return ['plain', 'Nothing recorded'];
  if (!team && own) return [CHAIN_TONES[own.chain], own.chain === 'checking' ? 'Verifying…' : `Chain ${own.chain}`];
  const broken = machines.filter(({ chain }) => chain === 'broken').length;
  const silent = machines.filter((machine) => machine.silent).length;
  const troubles = [broken > 0 && `${broken} broken`, silent > 0 && `${silent} silent`].filter(Boolean).join(', ');
  return [broken > 0 ? 'bad' : silent > 0 ? 'warn' : 'good', troubles || counted(machines.length, 'machine')];
}

export function Health({ status, isOffline }: { status?: Status; isOffline: boolean }) {
  const [tone, text] = status ? healthOf(status) : isOffline ? ['bad', 'Not connected'] : ['plain', 'Connecting…'];
  return (
    <a class={`health ${tone}`} href={href('machines')} aria-live="polite">
      {text}
    </a>
  );
}

/** With no machine named, about any. */
export function BrokenChain({ machine }: { machine?: string }) {
  const { team, machines } = useContext(StatusContext);
  return machines.some(({ id, chain }) => chain === 'broken' && (!machine || id === machine)) ? (
    <p class="banner bad">
      {`${team && !machine ? "A machine's log" : 'The log'} was altered or cut, so this page may be incomplete or untrue. `}
      <a href={href('machines')}>See why</a>
    </p>
  ) : null;
}

const Remarks = ({ machine: { problems, notes } }: { machine: Machine }) =>
  problems.length + notes.length > 0 ? (
    <ul class="remarks">
      {problems.map((problem) => (
        <li key={problem} class="banner bad">
          {problem}
        </li>
      ))}
      {notes.map((note) => (
        <li key={note} class="banner plain">
          {note}
        </li>
      ))}
    </ul>
  ) : null;

const VERDICTS: Record<Machine['chain'], string> = {
  intact: 'Every event matches its hash and follows the one before it, and the log ends where its signed head says.',
  broken: 'The log was altered or cut. What the other views show may be incomplete or untrue.',
  checking: 'Every event is being checked against its hash and its neighbours.',
};

const OwnChain = ({ machine }: { machine: Machine }) => (
  <>
    <Heading title="Chain" />
    <dl class="stats">
      <Stat label="Status" value={machine.chain} tone={CHAIN_TONES[machine.chain]} />
      <Stat label="Last event's number" value={number(machine.lastSeq)} />
      <Stat label="Last event" value={machine.lastSeen ? <Ago ts={machine.lastSeen} /> : '–'} />
      <Stat label="Verified" value={machine.checked ? <Ago ts={machine.checked} /> : '–'} />
    </dl>
    <Card title="What this means">
      <p class="prose">
        {VERDICTS[machine.chain]} <code>curfew verify</code> makes the same check in a terminal.
      </p>
      <Remarks machine={machine} />
    </Card>
  </>
);

const urgency = ({ chain, silent }: Machine): number => (chain === 'broken' ? 2 : 0) + Number(silent);

function TeamMachines({ machines }: Status) {
  const broken = machines.filter(({ chain }) => chain === 'broken').length;
  const silent = machines.filter((machine) => machine.silent).length;
  return (
    <>
      <Heading title="Machines" />
      <dl class="stats">
        <Stat label="Machines" value={number(machines.length)} />
        <Stat label="People" value={number(new Set(machines.flatMap(({ person }) => person ?? [])).size)} />
        <Stat label="Chain broken" value={number(broken)} tone={broken > 0 ? 'bad' : 'plain'} />
        <Stat label="Silent" value={number(silent)} tone={silent > 0 ? 'warn' : 'plain'} />
      </dl>
      <Card>
        {machines.length === 0 && (
          <Empty>
            No machine has sent anything yet. Add a PostgreSQL sink to its policy, then run{' '}
            <code>curfew sink push</code>.
          </Empty>
        )}
        <ul class="rows">
          {machines
            .toSorted((a, b) => urgency(b) - urgency(a) || a.name.localeCompare(b.name))
            .map((machine) => (
              <li key={machine.id}>
                <a class="row session" href={href('sessions', { machine: machine.id })} data-row>
                  <span class="grow">
                    <b>{machine.name}</b>
                    <small>{[machine.person, `at event ${number(machine.lastSeq)}`].filter(Boolean).join(' · ')}</small>
                  </span>
                  <span class="badges">
                    {machine.silent && <Badge tone="warn">silent</Badge>}
                    <Badge tone={CHAIN_TONES[machine.chain]}>{`chain ${machine.chain}`}</Badge>
                  </span>
                  {machine.lastSeen && <Ago ts={machine.lastSeen} />}
                </a>
                <Remarks machine={machine} />
              </li>
            ))}
        </ul>
      </Card>
    </>
  );
}

export function Machines() {
  const status = useContext(StatusContext);
  const [own] = status.machines;
  return !status.team && own ? <OwnChain machine={own} /> : <TeamMachines {...status} />;
}
