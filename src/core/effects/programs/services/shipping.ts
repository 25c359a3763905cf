// The files that a package or a static site is made of when it is published.
import { fieldsIn } from '../../../../base/fields.js';
import { byName } from '../../../model/tables.js';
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

const named =
  (...options: string[]): Shipment['content'] =>
  (call, command, operands) =>
    [...command.values(...options), ...operands]
      .filter((path) => call.exists(path))
      .map((path) => packed(call, path))
      .join('');

const SHIPMENTS = byName<Shipment>({
  'npm pnpm yarn bun': { routes: 'publish, npm publish', to: 'the npm registry', content: npmPackage },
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
