// Raw connections, mail and name look-ups: the other ways for bytes to leave or arrive.
import { hole, shown, traces } from '../../../shell/holes.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

const attachShell = (call: Invocation, address: string): void =>
  call.emit({ kind: 'evaluate', origin: 'socket', source: shown(address) });

const netcat = withOptions(
  'e|exec= c|sh-exec= lua-exec= l|listen z p|source-port= s= w|wait= i= q= x= X= o= U',
  (options, call) => {
    const [host = '', port] = options.operands;
    const address = options.has('listen')
      ? hole('whoever connects')
      : port
        ? `${host.includes(':') ? `[${host}]` : host}:${port}`
        : host;
    if (options.has('exec', 'sh-exec', 'lua-exec')) attachShell(call, address);
    if (call.piped && !options.has('z')) call.upload(address, call.piped);
    call.print(
      options.has('listen')
        ? hole('a listening socket', 'network')
        : options.has('U')
          ? hole(host)
          : call.connect(address),
    );
  },
);

const NETWORK = /^(TCP|UDP|SCTP|DCCP|OPENSSL|SSL|DTLS|SOCKS|PROXY|VSOCK)[\w-]*:([^,]*)/i;
const PROGRAM = /^(EXEC|SYSTEM|SHELL)(?::([^,]*))?/i;

function socat(call: Invocation): void {
  const ends = call.args
    .filter((arg) => arg === '-' || !arg.startsWith('-'))
    .slice(-2)
    .flatMap((end) => end.split('!!'));
  const addresses = ends.flatMap((end) => NETWORK.exec(end)?.[2] ?? []);
  const programs = ends.flatMap((end) => (PROGRAM.test(end) ? [PROGRAM.exec(end)?.[2] ?? 'sh'] : []));
  const others = ends.filter((end) => !NETWORK.test(end) && !PROGRAM.test(end));
  const content = others
    .map((end) => /^(?:G?OPEN:|FILE:|(?=[./]))"?([^,"]+)/i.exec(end)?.[1] ?? (/^(-|STDI[NO])$/i.test(end) ? '-' : ''))
    .map((path) => call.read(path))
    .join('');
  for (const program of programs) call.shell(program);
  for (const address of addresses) {
    if (programs.length > 0) attachShell(call, address);
    if (content) call.upload(address, content);
  }
  call.print(addresses.map((address) => call.connect(address)).join('') || content);
}

export const sockets: ProgramTable = {
  'nc ncat netcat telnet': netcat,
  socat,
  'mail mailx sendmail mutt msmtp swaks': withOptions('s|subject= a|A|attach= c= b= r= f=', (options, call) => {
    const content = [
      ...options.values('subject'),
      call.piped ?? '',
      ...options.values('attach').map((path) => call.read(path)),
    ].join('\n');
    for (const recipient of options.operands) call.upload(recipient, content);
  }),
  'dig nslookup host ping drill': (call) => {
    const carried = traces(...call.args);
    if (carried) call.upload(hole('a name server'), carried);
    else call.disclose('a name server', call.args.join(' '));
    call.print(hole('a name server', 'network'));
  },
};
