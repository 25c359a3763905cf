import type { Action, Call } from '../model/call.js';
import type { Effect } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { LimitExceeded, MAX_COMMAND_LENGTH } from '../shell/budget.js';
import { Interpreter } from '../shell/interpreter.js';
import { initialState } from '../shell/state.js';
import { World } from '../shell/world.js';
import { Analysis } from './analysis.js';
import { mcpEffects } from './mcp.js';
import { Process } from './process.js';
import { request } from './programs/network/http.js';
import { searchFiles } from './programs/text/search.js';

/** Everything that a call would do, in order. Nothing is run, and no input throws. */
export function effectsOf(call: Call, facts: Facts): readonly Effect[] {
  const analysis = new Analysis(facts);
  try {
    for (const action of call.actions) analyse(action, call, analysis);
  } catch (error) {
    if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
    // A RangeError is the engine's own limit on stack depth or text length.
    analysis.emit({ kind: 'overflow', what: error instanceof RangeError ? 'is too large to analyse' : error.message });
  }
  return analysis.recorder.effects;
}

function analyse(action: Action, call: Call, analysis: Analysis): void {
  const shell = new Interpreter(analysis);
  const world = new World(shell, initialState(call.cwd), (options) => options[0]);
  const tool = new Process([call.tool], world, analysis);
  const expand = (path: string): string => path.replace(/^~(?=\/|$)/, () => analysis.facts.home);
  switch (action.kind) {
    case 'shell':
      if (action.command.length > MAX_COMMAND_LENGTH)
        throw new LimitExceeded(`is longer than ${MAX_COMMAND_LENGTH} characters`);
      shell.runProcess(action.command, world.state);
      break;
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
      tool.print(searchFiles(tool, [expand(action.path)], search));
      break;
    }
    case 'write':
      analysis.disk.write(expand(action.path), call.cwd, action.content, { how: action.how }, action.replaces);
      break;
    case 'delete':
      tool.remove(expand(action.path), { recursive: true });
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
