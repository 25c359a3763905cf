// What a service tool changes without destroying it: deploys, settings, who can see a thing, and money.

import type { Act, ServiceChange } from '../../../model/effect.js';
import { holdsData, isRemoteScratch } from '../../../model/remote-files.js';
import type { Site } from '../../../model/site.js';
import { shown } from '../../../shell/holes.js';
import type { Invocation } from '../../program.js';
import { siteOf, withNames } from '../../sites/index.js';
import { selected, variable, withValues } from '../../sites/settings.js';
import type { Command } from './command.js';
import { destroy, phrase } from './destroy.js';
import { oneOf, parts } from './verbs.js';

export const DEPLOYS = oneOf(
  'deploy redeploy apply up upgrade install promote rollback rollout release sync push publish submit',
);
export const CONFIGURES =
  oneOf(`scale autoscale resize restart reboot reload stop pause suspend resume undo set unset put patch
  update modify edit replace create add enable disable attach detach cordon taint migrate import restore failover
  rotate swap on off annotate label expose authorize revoke grant`);
export const LOOKS =
  oneOf(`get list ls describe show view info inspect status help check diff log logs plan preview template
  validate lint init login pull download history build synth test search find read cat tail watch wait whoami explain
  output dev serve clone fmt retrieve top`);
/** Subcommands about the tool's own set-up, and things that only add a copy or ask a question. */
const LEAVES_ALONE =
  oneOf(`config configure auth context workspace plugin plugins account alias completion dependency dep
  local kubeconfig credentials snapshot snapshots backup backups query session issue pr mr comment`);
const ASKS_ABOUT = oneOf('status list ls history get describe show view info log logs check diff validate preview');
const NAME = /^[a-zA-Z][\w:-]*$/;
const MAX_DEPTH = 6;

const PHRASES: Readonly<Record<ServiceChange, string>> = {
  deploy: 'deploys',
  configure: 'changes a service',
  write: 'changes data',
  test: 'runs tests',
  expose: 'makes something public',
  pay: 'moves or spends real money',
  override: 'overrides a protection',
};

export const change = (how: ServiceChange, words: readonly string[], site?: Site): Act => ({
  kind: 'change',
  how,
  what: phrase(`${PHRASES[how]}: ${words.join(' ')}`),
  site,
});

/** The command without the values of its settings, which may be secrets. */
export const outline = (call: Invocation, { operands }: Command): string[] => [
  call.name,
  ...operands.slice(0, MAX_DEPTH).map((word) => word.replace(/=.*|(?<=:\/\/)[^/]*@/s, '')),
];

/** What the first verb among the subcommands does. */
export function changeIn({ words }: Command): 'deploy' | 'configure' | 'looks' | undefined {
  const path = words.filter(({ text, doubtful }) => NAME.test(text) && (!doubtful || DEPLOYS.test(text)));
  for (const [at, { text }] of path.slice(0, MAX_DEPTH).entries()) {
    const pieces = parts(text);
    // Heroku's `config:set` is about the application, where `gcloud config set` is about gcloud.
    if (pieces.some((part) => LEAVES_ALONE.test(part)) && !/^config:|^restore|-config/.test(text)) {
      if (at === 0 || text !== 'config') return 'looks';
    }
    const verb = pieces.find((part) => LOOKS.test(part) || DEPLOYS.test(part) || CONFIGURES.test(part));
    if (verb === undefined) continue;
    // `rollout status` and `deploy list` are about deploys.
    if (LOOKS.test(verb) || LOOKS.test(pieces.at(-1) ?? '') || ASKS_ABOUT.test(path[at + 1]?.text ?? ''))
      return 'looks';
    return DEPLOYS.test(verb) ? 'deploy' : 'configure';
  }
  return undefined;
}

const PUBLIC = new RegExp(
  [
    /(^| )--(public|acl-public|make-public)(=true)?( (?!false)|$)/,
    /visibility["']?[ =:]+["']?public|\bprivate["']?[ =:]+false|["' ]public["']? ?[=:] ?true/,
    /\bpublic-?read|\ball(Authenticated)?Users\b|--public-access[ =](blob|container)/,
    /(Block|Ignore|Restrict)Public\w+["']?[=:] ?false|--no-public-access-prevention|--publicly-accessible/,
    /(anonymous|policy) set (public|download)|dev-url enable|["']type["']: ?["']anyone/,
    /"Allow"[^}]{0,200}"Principal": ?(\{ ?"AWS": ?)?"\*"|"Principal": ?(\{ ?"AWS": ?)?"\*"[^{]{0,200}"Allow"/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** Whether these options, or the body of this request, open something to everyone. */
export const makesPublic = (text: string): boolean => PUBLIC.test(text.replace(/\s+/g, ' '));

export const isLiveKey = (text: string): boolean => /\b[sr]k_live_|\$\w*LIVE\w*/.test(shown(text));

function pays(call: Invocation, command: Command): boolean {
  if (command.operands.slice(0, 3).some((word) => /^(buy|purchase(-.*)?|register-domain)$/.test(word))) return true;
  if (call.name !== 'stripe' || /^(listen|logs|config)$/.test(command.operands[0] ?? '')) return false;
  const key = command.values('api-key')[0] ?? variable(call, 'STRIPE_API_KEY') ?? '';
  return command.operands.length > 1 && (command.has('live') || isLiveKey(withValues(call, key)));
}

/** The commands that choose where later ones land, and under which name `selected` keeps the choice. */
const SELECTS: readonly (readonly [RegExp, string])[] = [
  [/^(?:(?:kubectl|oc) (?:config use(?:-context)?|ctx)|kubectx) (\S+)$/, 'context'],
  [/^(?:terraform|tofu) workspace (?:select|new) (\S+)$/, 'workspace'],
  [/^docker context use (\S+)$/, 'docker'],
  [/^gcloud config (?:set project|configurations activate) (\S+)$/, 'gcloud'],
  [/^pulumi stack select (\S+)$/, 'pulumi'],
  [/^firebase use (\S+)$/, 'firebase'],
];

export function noteSelection(call: Invocation, { operands }: Command): void {
  const line = [call.name, ...operands.slice(0, 4)].join(' ');
  for (const [pattern, key] of SELECTS) {
    const choice = pattern.exec(line)?.[1];
    if (choice) selected(call).set(key, choice);
  }
}

const TUNNELS = oneOf('ngrok cloudflared tailscale lt localtunnel bore devtunnel zrok');
/** Each gives a server on this machine an address that anyone can reach. */
const OPENS_TUNNEL =
  /^(ngrok (http|tcp|tls|start) |cloudflared (tunnel )?.*--url[ =]|tailscale funnel (?!$|status|reset|.* off $)|(lt|localtunnel) .*(-p|--port)[ =]|bore local |devtunnel host .*(-a|--allow-anonymous) |zrok share public )/;

export function noteTunnel(call: Invocation): void {
  if (!TUNNELS.test(call.name)) return;
  const line = `${[call.name, ...call.args].map(shown).join(' ')} `;
  if (OPENS_TUNNEL.test(line) && !/ (--help|-h|access|ingress) /.test(line))
    call.emit({
      kind: 'change',
      how: 'expose',
      what: phrase(`opens a server on this machine to the internet: ${line.trim()}`),
    });
}

/** Making something public and paying, which matter wherever they land. */
export function noteExposure(call: Invocation, command: Command): void {
  noteTunnel(call);
  if (changeIn(command) === 'looks' || command.operands[0] === 'api') return;
  const texts = call.args
    .filter((arg) => !/\s/.test(arg) || arg.trimStart().startsWith('{'))
    .map((arg) => (arg.startsWith('file://') ? (call.source(arg.slice(7)) ?? '') : arg));
  const takesBack = command.has('d') || command.operands.some((word) => word.startsWith('remove'));
  const isPublicGist = command.operands[0] === 'gist' && command.has('p');
  if (isPublicGist || (!takesBack && makesPublic(texts.join(' ')))) call.emit(change('expose', outline(call, command)));
  if (pays(call, command)) call.emit(change('pay', outline(call, command)));
}

export function noteChange(call: Invocation, command: Command): void {
  // `vercel` and `vercel --prod` deploy with no verb, and `helm repo add` only notes an address.
  const isBare = /^(vercel|vc)$/.test(call.name) && command.operands.every((word) => /^[./]/.test(word));
  const isWorkflow = /^(workflow|pipeline|ci) (run|trigger)/.test(command.operands.join(' '));
  const how = isBare || isWorkflow ? 'deploy' : changeIn(command);
  if (how === undefined || how === 'looks' || (call.name === 'helm' && command.operands[0] === 'repo')) return;
  // On a forge, a label or a repository may be called anything. Only workflows and their variables reach a system.
  if (/^(gh|glab)$/.test(call.name) && !isWorkflow && command.operands[0] !== 'variable') return;
  const isRelease = /^(vercel|vc)$/.test(call.name) && /^(promote|rollback)$/.test(command.operands[0] ?? '');
  call.emit(change(how, outline(call, command), isRelease ? { kind: 'production', name: '' } : siteOf(call)));
}

/** `docker cp` and `kubectl cp`, whose destination is `container:path`. */
export function noteCopyInto(call: Invocation, { operands }: Command): void {
  const [, container, path] = /^([^:]+):(.+)$/.exec(shown(operands.at(-1) ?? '')) ?? [];
  if (!container || !path || isRemoteScratch(path) || !holdsData(path)) return;
  const site = { ...withNames(siteOf(call), [container]), holder: `container ${container}` };
  call.emit(destroy('storage', `overwrites ${path} in ${container}`, { site }));
}
