// A simple command: its assignments, words and redirections, and the function, builtin or program it names.

import type { Assignment, Command, CommandArgument } from 'unbash';
import { leadingFlags } from './builtins/builtin.js';
import { builtins } from './builtins/index.js';
import { hole, isKnown, shown } from './holes.js';
import { isOn } from './options.js';
import { applyRedirects } from './redirects.js';
import { type Endings, either, joinEndings, mapEndings, restored, type State } from './state.js';
import { expandFields, expandText } from './words.js';
import { inEachWorld, type Shell, type World } from './world.js';
import { arrayMark } from './zsh/parameters.js';

export function runCommand(node: Command, shell: Shell, state: State): Endings {
  return shell.host.within(describe(node), () => inEachWorld(shell, state, (world) => runInWorld(node, world)));
}

/** The command as written, without the bodies of its heredocs. */
function describe({ prefix, name, suffix }: Command): string {
  const parts = [...prefix, ...(name ? [name] : []), ...suffix].map((part) => {
    if (part.type === 'Word' || part.type === 'Assignment') return part.text;
    const descriptor = part.descriptor?.type === 'FileDescriptor' ? part.descriptor.value : '';
    return `${descriptor}${part.operator}${(part.type === 'HereDoc' ? part.delimiter : part.target)?.text ?? ''}`;
  });
  return shown(parts.join(' '));
}

function runInWorld(node: Command, world: World): Endings {
  const globs = node.name?.text !== 'noglob';
  const argv = node.name ? [node.name, ...node.args].flatMap((arg) => expandArgument(arg, world, globs)) : [];
  const before = world.state;
  const assignments = node.prefix.filter((part) => part.type === 'Assignment');
  for (const assignment of assignments) assign(assignment, world, argv.length > 0 || undefined);
  applyRedirects(node.redirects, world);
  // `exec` keeps its redirections, so what it sends to `>(…)` is complete only when the shell ends.
  if (argv.length === 1 && argv[0] === 'exec')
    return { ok: { ...world.state, traps: [...world.state.traps, ...world.deferred.splice(0)] } };

  // `$(<file)` is a command of only a redirection.
  if (!node.name && node.redirects[0]?.operator === '<') world.print(world.input() ?? '');
  const endings = argv.length > 0 ? dispatch(argv, world) : either(world.state);
  const temporary = argv.length > 0 ? assignments.map(({ name }) => name) : [];
  if (temporary.length === 0 && node.redirects.length === 0) return endings;
  return mapEndings(endings, (state) => ({ ...restored(state, before, temporary), channels: before.channels }));
}

function expandArgument(arg: CommandArgument, world: World, globs: boolean): string[] {
  if (arg.type === 'Word') return expandFields(arg, world, globs);
  if (arg.value.type === 'Word' && !arg.index)
    return [`${arg.name}${arg.append ? '+' : ''}=${expandText(arg.value, world)}`];
  assign(arg, world);
  return [arg.name];
}

/** Indexes are not followed: `a[i]=x` adds an item, and an index that is not a number may give any item. */
function assign({ name, value, append, index }: Assignment, world: World, exported?: boolean): void {
  const current =
    append || index ? (world.lookUp(name) ?? (index || value.type !== 'Word' ? [] : [hole(`$${name}`)])) : [];
  const zsh = isOn('zsh', world);
  if (zsh && !index && (value.type === 'ArrayValue' || !append))
    world.assign(arrayMark(name), value.type === 'ArrayValue' ? ['on'] : null);
  if (value.type === 'ArrayValue') {
    const items = value.elements.flatMap((word) =>
      expandFields(word, world).map((item) => item.replace(/^\[\w+\]=/, '')),
    );
    world.assign(name, current.concat(items), exported);
  } else if (index) {
    const position = Number(expandText(index, world)) - (zsh && !isOn('ksharrays', world) ? 1 : 0);
    const text = expandText(value, world);
    world.assign(name, position in current ? current.with(position, text) : [...current, text], exported);
  } else if (zsh && append && current.length > 1) world.assign(name, [...current, expandText(value, world)], exported);
  else world.assign(name, [(current[0] ?? '') + expandText(value, world), ...current.slice(1)], exported);
}

const SAME_AS_BUILTIN = /^(?:\/usr)?\/bin\/(true|false|test|\[)$/;

export function dispatch(argv: readonly string[], world: World, useFunctions = true): Endings {
  const [name = '', ...args] = argv;
  const { shell } = world;
  countJobs(argv, world);
  const called = useFunctions ? shell.callFunction(argv, world.state) : undefined;
  // Whether a definition is in force can hang on a branch or a shell option, so the program of that name counts too.
  if (called) return shell.host.knows(name) ? joinEndings(called, dispatch(argv, world, false)) : called;

  if (name === 'command' || name === 'builtin' || name === 'exec') {
    const { flags, rest } = leadingFlags(args, name === 'exec' ? 'a' : '');
    if (!flags.has('v') && !flags.has('V') && rest.length > 0)
      return shell.host.budget.deeper(() => dispatch(rest, world, false));
  }
  // zsh's words before a command, and its `=name` for the path of a program.
  const own = /^(noglob|nocorrect|-)$/.test(name) ? 1 : name === 'repeat' ? 2 : 0;
  const meant = own > 0 ? argv.slice(own) : /^(=|zf_)\w/.test(name) ? [name.replace(/^(=|zf_)/, ''), ...args] : [];
  if (meant.length > 0) return shell.host.budget.deeper(() => dispatch(meant, world, useFunctions));
  // These change how zsh reads other words: a group without spaces, a global alias, a named folder.
  if (/^(\{\w|alias -\w*[gs]|hash -\w*d)/.test(`${name} ${args[0] ?? ''}`) && isOn('zsh', world))
    shell.host.emit({ kind: 'unknown', what: 'holds zsh syntax that Curfew cannot follow', mayDestroy: true });
  const builtin = builtins.get(name);
  if (!builtin) {
    shell.host.run(argv, world);
    // As in `eval "$(cat .env)"`.
    if (!isKnown(name)) world.loadVariables(name);
    const twin = builtins.get(SAME_AS_BUILTIN.exec(name)?.[1] ?? '');
    return twin ? (twin(args, world) ?? { ok: world.state }) : either(world.state);
  }
  shell.host.announce(argv, world);
  return builtin(args, world) ?? { ok: world.state };
}

/** Shows whether a loop starts jobs faster than it ends them. */
function countJobs(argv: readonly string[], { shell }: World): void {
  const { jobs } = shell.host.budget;
  const opening = `${argv
    .slice(0, 12)
    .map((word) => word.slice(0, 40))
    .join(' ')} `;
  if (/^(wait|kill|pkill|jobs|(docker|podman) (wait|rm|stop|kill)) /.test(opening)) jobs.awaited++;
  else if (argv[0] === 'disown') jobs.disowned++;
  else if (argv[0] === 'sleep') jobs.sleeps++;
  else if (
    /^(setsid (-f|--fork)|(docker|podman) run( \S+)*? (-d|--detach)|tmux new\S* -d|screen -dm\w*) /.test(opening)
  )
    jobs.started++;
}
