// A changed file's line, which opens to its diffs. They are asked for only then.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../../base/text.js';
import { clockTime, withinProject } from '../../../review/phrases.js';
import type { Diffs, FileDiff, Hunk } from '../../api.js';
import { Empty } from '../../parts/basics.js';
import { Loaded } from '../controls.js';
import type { Params } from '../route.js';
import { useAnswer } from '../server.js';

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
      <small>{`by the call at ${clockTime(diff.ts)}`}</small>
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

interface FileProps {
  readonly path: string;
  readonly place: Params;
  readonly project?: string;
}

const Changes = ({ path, place, project }: FileProps) => (
  <Loaded answer={useAnswer<Diffs>('diffs', { ...place, path })}>
    {({ diffs, omitted }) => (
      <>
        {diffs.length === 0 && <Empty>No checkpoint has a change to it, or they have expired.</Empty>}
        {omitted > 0 && <small>{`Not shown: ${counted(omitted, 'earlier change')}.`}</small>}
        {diffs.map((diff) => (
          <Diff key={`${diff.undoId} ${diff.path}`} diff={diff} project={project} />
        ))}
      </>
    )}
  </Loaded>
);

export function FileChanges({ line, ...file }: FileProps & { line: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="row opens" data-row>
        {line}
      </summary>
      <div class="detail">{isOpen && <Changes {...file} />}</div>
    </details>
  );
}
