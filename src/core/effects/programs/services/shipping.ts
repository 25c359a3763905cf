// What leaves with a package, an image, a static site or a post when it is published.

import { fieldsIn } from '../../../../base/fields.js';
import { byName, words } from '../../../model/tables.js';
import { isSecretName } from '../../../secrets/names.js';
import { fill, hole } from '../../../shell/holes.js';
import { matchesPattern } from '../../../shell/patterns.js';
import type { Invocation } from '../../program.js';
import { peek } from '../../sites/settings.js';
import { packed } from '../files/packed.js';
import { type Command, follow, parseRoutes, readCommand } from './command.js';
import { DRY_RUN } from './service.js';

interface Shipment {
  readonly routes: string;
  readonly to: string;
  /** A stand-in for what is sent. `operands` follow the route. */
  content(call: Invocation, command: Command, operands: readonly string[]): string;
}

const NEVER_IN_NPM_PACKAGE = ['.npmrc'];

const linesOf = (text = ''): string[] => text.split(/\r?\n/).filter((line) => /^[^#!\s]/.test(line));

/** `files` wins over the ignore files, and `.npmignore` takes the place of `.gitignore`. */
const npmPackage: Shipment['content'] = (call, _, [given = '.']) => {
  if (!call.isFolder(given)) return call.read(given);
  const files = fieldsIn(peek(call, `${given}/package.json`) ?? '')?.files;
  if (!Array.isArray(files)) {
    const ignored = linesOf(peek(call, `${given}/.npmignore`) ?? peek(call, `${given}/.gitignore`));
    return packed(call, given, [...ignored, ...NEVER_IN_NPM_PACKAGE]);
  }
  const patterns = files.map(String);
  const excluded = patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : []));
  const paths = linesOf(patterns.join('\n')).map((pattern) => pattern.replace(/[^/]*[*?{].*/, ''));
  return paths.flatMap((path) => (path ? packed(call, `${given}/${path}`, excluded) : [])).join('');
};

/** What the last stage of the folder's Dockerfile copies in. The image may have been built otherwise, so it only asks. */
const image: Shipment['content'] = (call) => {
  const stage =
    peek(call, 'Dockerfile')
      ?.split(/^FROM /im)
      .at(-1) ?? '';
  const copies = [...stage.matchAll(/^(?:COPY|ADD)(?: +--(?!from)\S+)* +([^-\s].*) +\S+\s*$/gim)];
  const ignored = linesOf(peek(call, '.dockerignore'));
  const isTaken = (path: string): boolean =>
    call.exists(path) && !ignored.some((pattern) => matchesPattern(pattern, path));
  const sources = copies.flatMap(([, paths = '']) => words(paths)).filter(isTaken);
  return fill(sources.map((path) => packed(call, path, ignored)).join(''), ({ kind, label }) =>
    kind === 'secret-file' ? hole(`${label}, which the Dockerfile copies into the image,`, 'private') : undefined,
  );
};

const named =
  (...options: string[]): Shipment['content'] =>
  (call, command, operands) =>
    [...command.values(...options), ...operands]
      .filter((path) => call.exists(path))
      .map((path) => packed(call, path))
      .join('');

const SHIPMENTS = byName<Shipment>({
  'npm pnpm yarn bun': { routes: 'publish, npm publish', to: 'the npm registry', content: npmPackage },
  'docker podman': { routes: 'push, image push, build --push, buildx build --push', to: 'a registry', content: image },
  twine: { routes: 'upload', to: 'PyPI', content: named() },
  gem: { routes: 'push', to: 'RubyGems', content: named() },
  'netlify ntl': { routes: 'deploy', to: 'Netlify', content: named('dir', 'd') },
  wrangler: { routes: 'pages deploy|publish', to: 'Cloudflare Pages', content: named() },
  'gh-pages': { routes: '', to: 'GitHub Pages', content: named('dist', 'd') },
  surge: { routes: '', to: 'Surge', content: named('project') },
  'hf huggingface-cli': { routes: 'upload *', to: 'Hugging Face', content: named() },
});

export function noteShipment(call: Invocation): void {
  const shipment = SHIPMENTS.get(call.name);
  if (!shipment) return;
  const command = readCommand(call.args);
  const after = parseRoutes(shipment.routes)
    .map((route) => follow(route, command))
    .find(Boolean);
  if (!after || command.has(...DRY_RUN)) return;
  const operands = after.flatMap(({ text, doubtful }) => (doubtful ? [] : text));
  call.disclose(shipment.to, shipment.content(call, command, operands));
}

const POSTS = /^(issues?|tickets?|comments?|messages?|post|tweet|send|paste|snippets?)$/;

/** For a program that no table lists, and whose subcommand says that it hands text to other people. */
export function notePost(call: Invocation): void {
  const { args } = call;
  if (!args.slice(0, 3).some((arg) => POSTS.test(arg))) return;
  const isLogin = (arg = ''): boolean => arg.startsWith('-') && isSecretName(arg.replace(/=.*/s, ''));
  const told = args.filter((arg, at) => !isLogin(arg) && !isLogin(args[at - 1]));
  call.disclose(call.name, [...told, call.piped ?? ''].join('\n'));
}
