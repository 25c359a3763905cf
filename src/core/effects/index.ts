import { unlessGitFails } from '../../base/errors.js';
import { expandHome } from '../../base/paths.js';
import type { Action, Call } from '../model/call.js';
import type { Effect } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { LimitExceeded, MAX_COMMAND_LENGTH } from '../shell/budget.js';
import { Interpreter } from '../shell/interpreter.js';
import { withSettings } from '../shell/options.js';
import { initialState } from '../shell/state.js';
import { World } from '../shell/world.js';
import { startingSettings, userShell } from './agent-shell.js';
import { Analysis } from './analysis.js';
import { mcpEffects } from './mcp.js';
import { Process } from './process.js';
import { request } from './programs/network/http.js';
import { lineMatcher } from './programs/text/matching.js';
import { searchFiles } from './programs/text/search.js';
import type { Recorder } from './recorder.js';
import { concernsOf, foundByContent, withMaskNoted } from './second-look.js';
import type { Concern } from './secret-flow.js';

/** Everything that a call would do, in order. Nothing is run, and no input throws. */
export function effectsOf(call: Call, facts: Facts): readonly Effect[] {
  const first = analysed(call, facts);
  const { effects } = first;
  const more = concernsOf(call, first, facts).flatMap((concern) => {
    const kind = concern === 'sent' ? 'upload' : 'reveal';
    return foundByContent(analysed(call, facts, concern).effects, effects).filter((effect) => effect.kind === kind);
  });
  return withMaskNoted(more.length > 0 ? [...effects, ...more] : effects, call);
}

function analysed(call: Call, facts: Facts, concern?: Concern): Recorder {
  const analysis = new Analysis(facts, call.cwd, concern);
  try {
    for (const action of call.actions) analyse(action, call, analysis);
  } catch (error) {
    if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
    // A RangeError is the engine's own limit on stack depth or text length.
    analysis.emit({ kind: 'overflow', what: error instanceof RangeError ? 'is too large to analyse' : error.message });
  }
  return analysis.recorder;
}

function analyse(action: Action, call: Call, analysis: Analysis): void {
  const shell = new Interpreter(analysis);
  const world = new World(shell, initialState(call.cwd), (options) => options[0]);
  const tool = new Process([call.tool], world, analysis);
  const expand = (path: string): string => expandHome(path, analysis.facts.home);
  switch (action.kind) {
    case 'shell': {
      if (action.command.length > MAX_COMMAND_LENGTH)
        throw new LimitExceeded(`is longer than ${MAX_COMMAND_LENGTH} characters`);
      const settings = startingSettings(action.command, action.shell ?? userShell(analysis.facts), analysis.facts);
      shell.runProcess(action.command, withSettings(world.state, settings));
      break;
    }
    case 'exec':
      tool.run(action.argv);
      break;
    case 'read':
      tool.print(tool.read(expand(action.path)));
      break;
    case 'list':
      tool.read(expand(action.pattern?.match(/^[/~][^*?[{]*/)?.[0] ?? action.path), { takes: 'names' });
      break;
    case 'search': {
      const search = {
        recursive: true,
        showsContent: action.showsContent,
        include: action.include ? [action.include] : [],
      };
      // Some of these tools ignore letter case, so all are taken to.
      const matches = action.showsContext ? undefined : lineMatcher([action.pattern], true);
      const found = searchFiles(tool, [expand(action.path)], search);
      tool.print(
        tool.secrets.narrowed(found, (content) => matches && content.split(/\r?\n/).filter(matches).join('\n')),
      );
      break;
    }
    case 'write':
      if (call.showsEdits && action.how === 'edit')
        tool.print(tool.secrets.standIn(tool.target(expand(action.path))) ?? '');
      analysis.disk.write(expand(action.path), call.cwd, action.content, { how: action.how }, action.replaces);
      break;
    case 'delete':
      if (action.worktree) removeWorktree(tool, action.worktree === 'forced');
      else tool.remove(expand(action.path), { recursive: true });
      break;
    case 'upload':
      tool.upload(action.to, tool.read(expand(action.path)));
      break;
    case 'move':
      tool.run(['mv', '-T', '--', expand(action.from), expand(action.to)]);
      break;
    case 'fetch':
      tool.print(request(tool, { url: action.url, headers: [] }));
      break;
    case 'mcp':
      mcpEffects(tool, action.server, action.name, call.input);
      break;
    case 'opaque':
      tool.emit({ kind: 'unknown', what: `runs ${action.language}, which Curfew does not analyse`, mayDestroy: true });
  }
}

/** The linked work tree that the call is made in goes, and its branch with it. */
function removeWorktree(tool: Process, isForced: boolean): void {
  const repository = tool.facts.work?.repository(tool.facts.files.realPath(tool.cwd));
  if (!repository?.gitDir.includes('/worktrees/')) {
    tool.emit({
      kind: 'unknown',
      what: 'removes a work tree, and which one cannot be established',
      mayDestroy: isForced,
    });
    return;
  }
  tool.run(['git', 'worktree', 'remove', ...(isForced ? ['--force'] : []), repository.root]);
  const branch = isForced ? unlessGitFails(undefined, repository.branch) : undefined;
  const cwd = repository.gitDir.replace(/\/\.git\/worktrees\/[^/]+$/, '');
  if (branch) tool.run(['git', 'branch', '-D', branch.replace('refs/heads/', '')], { cwd });
}
