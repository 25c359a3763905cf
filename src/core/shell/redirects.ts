import type { HereDoc, Redirect, Redirection } from 'unbash';
import type { Channel } from './state.js';
import { expandFields, expandQuoted, expandText } from './words.js';
import type { World } from './world.js';

const STANDARD: Record<string, string> = { '/dev/stdin': '0', '/dev/stdout': '1', '/dev/stderr': '2' };
const FIRST_NAMED_DESCRIPTOR = 10;

/** The descriptor that a path such as `/dev/stdin` or `/dev/fd/3` stands for. */
export const descriptorAt = (path: string): string | undefined =>
  path.startsWith('/dev/std') ? STANDARD[path] : /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];

/** Connects the world's descriptors as the redirections say, opening files on the way. */
export function applyRedirects(redirects: readonly Redirection[], world: World): void {
  for (const redirect of redirects) {
    const channel = channelOf(redirect, world);
    for (const descriptor of descriptorsOf(redirect, channel, world)) world.connect(descriptor, channel);
  }
}

function descriptorsOf({ descriptor, operator }: Redirection, channel: Channel, world: World): string[] {
  if (descriptor?.type === 'FileDescriptor') return [String(descriptor.value)];
  if (descriptor) {
    const number = String(FIRST_NAMED_DESCRIPTOR + Object.keys(world.state.channels).length);
    world.assign(descriptor.name, [number]);
    return [number];
  }
  if (operator.startsWith('<')) return ['0'];
  return operator.startsWith('&') || (operator === '>&' && channel.kind === 'file') ? ['1', '2'] : ['1'];
}

function channelOf(redirect: Redirection, world: World): Channel {
  if (redirect.type === 'HereDoc') return { kind: 'text', texts: [bodyOf(redirect, world)] };
  if (!redirect.target) return { kind: 'closed' };
  if (redirect.type === 'HereString') return { kind: 'text', texts: [`${expandText(redirect.target, world)}\n`] };
  // Bash refuses several words here, but zsh writes to them all.
  return expandFields(redirect.target, world).map((path) => open(path, redirect, world))[0] ?? { kind: 'closed' };
}

function open(path: string, { operator }: Redirect, world: World): Channel {
  const duplicates = operator.endsWith('&');
  if (path === '/dev/null' || (duplicates && path === '-')) return { kind: 'closed' };
  if (path === '/dev/tty') return { kind: 'transcript' };
  const existing = world.state.channels[(duplicates && /^(\d+)-?$/.exec(path)?.[1]) || descriptorAt(path) || ''];
  if (existing || (duplicates && /^\d+-?$/.test(path))) return existing ?? { kind: 'closed' };
  const mode = operator === '<>' || operator.endsWith('>>') ? 'append' : operator.startsWith('<') ? 'read' : 'replace';
  return { kind: 'file', path: world.shell.host.open(path, world.cwd, mode) };
}

function bodyOf({ body, delimiter, operator }: HereDoc, world: World): string {
  let text = body.text;
  if (body.parts) text = expandQuoted(body.parts, world);
  else if (!delimiter?.quoted) text = text.replace(/\\([$`\\])|\\\n/g, '$1');
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}
