// What a session changed: by file, by turn and by call. A diff is asked for only when its row is opened.

import type { ComponentChildren } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { addTo } from '../../../../base/lists.js';
import { counted, shellQuoted } from '../../../../base/text.js';
import { sessionUndo } from '../../../review/happenings.js';
import { withinProject } from '../../../review/phrases.js';
import type { Report, UndoableCall } from '../../../review/report-model.js';
import type { Diffs, FileDiff, Hunk } from '../../api.js';
import { Card, Command, Empty } from '../../parts/basics.js';
import { Files, Undoable, undoableIn } from '../../parts/traces.js';
import { Loaded } from '../controls.js';
import type { Params } from '../route.js';
import { StatusContext, useAnswer } from '../server.js';

function Lines({ oldStart, newStart, lines }: Hunk) {
  let before = oldStart;
  let after = newStart;
  return (
    <tbody>
      {lines.map((line, at) => (
        <tr key={at} class={line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : undefined}>
          <td>{line[0] !== '+' && before++}</td>
          <td>{line[0] !== '-' && after++}</td>
          <td>{`${line[0]} ${line.slice(1).replace(/\r$/, '')}`}</td>
        </tr>
      ))}
    </tbody>
  );
}

const Diff = ({ diff, project }: { diff: FileDiff; project?: string }) => (
  <figure class="diff">
    <figcaption>
      <code>{withinProject(diff.path, project)}</code>
      <small>{diff.change}</small>
    </figcaption>
    {diff.note ? (
      <p>{diff.note}</p>
    ) : (
      <table>
        {diff.hunks.map((hunk) => (
          <Lines key={hunk.oldStart} {...hunk} />
        ))}
      </table>
    )}
  </figure>
);

interface DiffProps {
  /** The session, and the path, turn or call within it. */
  readonly of: Params;
  readonly project?: string;
  /** A command to offer for as long as there is a diff. */
  readonly undo?: string;
}

const DiffList = ({ of, project, undo }: DiffProps) => (
  <Loaded answer={useAnswer<Diffs>('diffs', of)}>
    {({ diffs, isCut }) => (
      <>
        {diffs.length === 0 && <Empty>No file differs: the change was undone, or no checkpoint holds it.</Empty>}
        {diffs.length > 0 && undo && <Undo text="To take it back:" command={undo} />}
        {diffs.map((diff, at) => (
          <Diff key={`${at} ${diff.path}`} diff={diff} project={project} />
        ))}
        {isCut && (
          <small>
            More files changed. <code>curfew diff</code> shows them all.
          </small>
        )}
      </>
    )}
  </Loaded>
);

/** A row that opens to a diff. A team's checkpoints stay on their machines, so there it opens only to `children`. */
export function DiffRow({
  line,
  children,
  ...diff
}: DiffProps & { line: ComponentChildren; children?: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  const { team } = useContext(StatusContext);
  if (team && !children) return <div class="row">{line}</div>;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="row opens" data-row>
        {line}
      </summary>
      <div class="detail">
        {children}
        {isOpen && !team && <DiffList {...diff} />}
      </div>
    </details>
  );
}

const Undo = ({ text, command }: { text: string; command: string }) => (
  <p class="advice">
    {text} <Command text={command} />
  </p>
);

function Turns({ report, session }: { report: Report; session: Params }) {
  const byTurn = new Map<number, UndoableCall[]>();
  for (const call of undoableIn(report)) addTo(byTurn, call.turn, call);
  const { id, project } = report.session;
  const last = Math.max(...byTurn.keys());
  const whole = sessionUndo(report);
  if (byTurn.size === 0) return null;
  return (
    <Card title="By turn">
      <ul class="rows traces">
        <li>
          <DiffRow of={session} project={project} line={<b class="grow">The whole session</b>}>
            {whole && <Undo text="To take it all back:" command={whole} />}
          </DiffRow>
        </li>
        {[...byTurn].map(([turn, calls]) => {
          const first = calls.find(({ undone }) => !undone);
          const line = (
            <>
              <b class="tool">{`Turn ${turn}`}</b>
              <span class="grow clamped">{report.turns[turn - 1]?.slice(0, 300) ?? 'Before any prompt'}</span>
              <small>{first ? counted(calls.length, 'call') : 'undone'}</small>
            </>
          );
          return (
            <li key={turn}>
              <DiffRow of={{ ...session, turn: calls.at(-1)?.undoId }} project={project} line={line}>
                {first && (
                  <Undo
                    text={turn === last ? 'To take this turn back:' : 'To take back this turn and all later ones:'}
                    command={`curfew undo --session ${shellQuoted(id)} --to ${shellQuoted(first.undoId)}`}
                  />
                )}
              </DiffRow>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

export function Changes({ report, session }: { report: Report; session: Params }) {
  const { project } = report.session;
  const undo = sessionUndo(report);
  return (
    <>
      <Files
        report={report}
        around={({ path }, line) => (
          <DiffRow
            of={{ ...session, path }}
            project={project}
            line={line}
            undo={undo && `${undo} -- ${shellQuoted(path)}`}
          />
        )}
      />
      <Turns report={report} session={session} />
      <Undoable
        report={report}
        around={({ undoId }, line) => <DiffRow of={{ ...session, call: undoId }} project={project} line={line} />}
      />
    </>
  );
}
