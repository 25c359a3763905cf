// Command-line HTTP clients.

import { posix } from 'node:path';
import { hole, isKnown, traces } from '../../../shell/holes.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';
import { withValues } from '../../sites/settings.js';
import { httpEffects } from '../services/http.js';
import { givenAway } from './logins.js';

interface Request {
  readonly url: string;
  readonly method?: string;
  /** Undefined if there is none. */
  readonly body?: string;
  readonly headers: readonly string[];
  readonly user?: string;
}

/** Where AWS, Google and Azure hand a machine its cloud credentials. */
const MACHINE_CREDENTIALS =
  /\/(meta-data\/iam\/security-credentials\/.|service-accounts\/[^/]+\/token|metadata\/identity\/oauth2\/token)/;

/** Returns a stand-in for the reply. */
export function request(call: Invocation, { url, method, body, headers, user = '' }: Request): string {
  if (url.startsWith('file://')) return call.read(url.slice('file://'.length));
  const address = url.includes('://') || !isKnown(url.charAt(0)) ? url : `http://${url}`;
  const reply = call.connect(address);
  const payload = givenAway(call, address, headers, body);
  if (body !== undefined || traces(payload)) call.upload(address, payload);
  else call.disclose(address, payload);
  const verb = method ?? (body === undefined ? 'GET' : 'POST');
  const credentials = verb === 'GET' ? '' : withValues(call, [user, ...headers].join(' '));
  for (const act of httpEffects({ method: verb, url: address, body: body && call.filled(body), credentials }))
    call.emit(act);
  return MACHINE_CREDENTIALS.test(url) ? reply + hole("this machine's cloud credentials", 'secret') : reply;
}

const nameIn = (url: string): string =>
  posix.basename(url.replace(/[?#].*/s, '').replace(/^\w+:\/\/[^/]*/, '')) || 'index.html';
const within = (folder: string | undefined, path: string): string =>
  folder && !path.startsWith('/') ? `${folder}/${path}` : path;
const joined = (parts: readonly string[]): string | undefined => (parts.length > 0 ? parts.join('&') : undefined);

const CURL = `o|output= O|remote-name output-dir= X|request= H|header= d|json|data-binary|data-ascii|data-urlencode|data= data-raw=
  F|form= form-string= T|upload-file= url= G|get I|head u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar= D|dump-header=
  w|write-out= m|max-time= x|proxy= K|config= E|cert= key= cacert= capath= netrc-file= r|range= C|continue-at= connect-timeout=
  retry= retry-delay= retry-max-time= resolve= connect-to= unix-socket= proto= limit-rate= max-redirs= oauth2-bearer= noproxy=
  interface= aws-sigv4= url-query= y= Y= z= U= stderr= trace= trace-ascii= max-filesize=`;

const curl = withOptions(
  CURL,
  (options, call) => {
    const fromFile = (value: string, marker: RegExp): string => {
      const path = marker.exec(value)?.[1];
      return path === undefined ? value : call.read(path);
    };
    const body = joined([
      ...options.values('data').map((value) => fromFile(value, /^\w*@(.+)/s)),
      ...options.values('form').map((value) => fromFile(value, /^[^=]*=[@<]"?([^;"]+)/s)),
      ...options.values('upload-file').map((path) => call.read(path)),
      ...options.values('data-raw'),
      ...options.values('form-string'),
    ]);
    for (const name of ['cert', 'key', 'cacert', 'netrc-file', 'config'])
      for (const path of options.values(name)) call.read(path, { takes: 'use' });
    for (const proxy of options.values('proxy')) call.connect(proxy);
    const headers = options.values('header').map((value) => fromFile(value, /^@(.+)/s));
    const method =
      options.value('request') ?? (options.has('get', 'head') ? 'GET' : options.has('upload-file') ? 'PUT' : undefined);
    for (const [at, url] of [...options.operands, ...options.values('url')].entries()) {
      const reply = request(call, { url, method, body, headers, user: options.value('user') });
      const output = options.values('output')[at] ?? (options.has('remote-name') ? nameIn(url) : '-');
      call.write(output === '-' ? '/dev/stdout' : within(options.value('output-dir'), output), reply);
    }
  },
  { exact: true },
);

const WGET = `O|output-document= o|output-file= P|directory-prefix= header= method= post-data|body-data= post-file|body-file=
  U|user-agent= t|tries= T|timeout= w|wait= e|execute= i|input-file= l|level= A|accept= R|reject= user= password= referer= spider`;

const wget = withOptions(WGET, (options, call) => {
  const body = joined([...options.values('body-data'), ...options.values('body-file').map((path) => call.read(path))]);
  const output = options.value('output-document');
  for (const url of options.operands) {
    const reply = request(call, { url, method: options.value('method'), body, headers: options.values('header') });
    if (output) call.write(output === '-' ? '/dev/stdout' : output, reply);
    else if (!options.has('spider'))
      call.write(within(options.value('directory-prefix'), nameIn(url)), reply, { how: 'create' });
  }
});

const httpie = withOptions(
  'a|auth= A|auth-type= o|output= p|print= s|style= session= timeout= verify= raw=',
  (options, call) => {
    const hasMethod = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i.test(options.operands[0] ?? '');
    const [method, url, ...items] = hasMethod ? options.operands : [undefined, ...options.operands];
    if (url === undefined) return;
    const isHeader = (item = ''): boolean => /^[\w-]+:(?!=)/.test(item);
    const fields = items.flatMap((item = '') =>
      isHeader(item) ? [] : [/^\w*(:?=)?@/.test(item) ? call.read(item.replace(/^[^@]*@/, '')) : item],
    );
    const body = joined([...fields, ...options.values('raw'), ...(call.piped ? [call.piped] : [])]);
    const headers = items.flatMap((item) => (item && isHeader(item) ? [item] : []));
    const reply = request(call, { url: url.replace(/^:/, 'localhost:'), method: method?.toUpperCase(), body, headers });
    call.write(options.value('output') ?? '/dev/stdout', reply);
  },
);

export const httpClients: ProgramTable = { 'curl curlie': curl, 'wget wget2': wget, 'http https xh xhs': httpie };
