// Archivers, compressors and ciphers: what goes in is traced to what comes out, and unpacked code is foreign.
import { derived, hole, traces } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, withOptions } from '../../program.js';
import { packed } from './packed.js';

const TAR_OPTIONS = `c|create r|append u|update x|get|extract t|list O|to-stdout f|file= C|directory= T|files-from=
  X|exclude-from= exclude= I|use-compress-program= to-command= checkpoint-action= remove-files force-local
  strip-components= transform= owner= group= mode= mtime= b|blocking-factor= H|format=`;

export const decoded = (call: Invocation, input: string): string => hole(call.name, 'decoder') + traces(input);

/** The original goes, and the archive is then its only copy. */
const packAway = (call: Invocation, path: string, archive: string): void =>
  call.remove(path, { recursive: true, movedTo: call.target(archive), packed: true });

/** `tar czf out dir` is `tar -c -z -f out dir`: in the old style, values follow in the letters' order. */
function modernTarArguments([first = '', ...rest]: readonly string[]): string[] {
  if (!/^[A-Za-z]+$/.test(first)) return [first, ...rest];
  const letters = [...first].flatMap((letter) => [
    `-${letter}`,
    ...('fCTXIbH'.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [...letters, ...rest];
}

function tar(call: Invocation): void {
  const preset = (call.env('TAR_OPTIONS') ?? '').split(/\s+/).filter(Boolean);
  const options = parseOptions([...preset, ...modernTarArguments(call.args)], TAR_OPTIONS);
  if (options.has('help', 'version')) return;
  const archive = options.value('file') ?? '-';
  const folder = options.value('directory');
  const host = options.has('force-local') ? undefined : /^([^/:]+):/.exec(archive)?.[1];
  const actions = options.values('checkpoint-action').flatMap((action) => /^exec=(.*)/s.exec(action)?.[1] ?? []);
  for (const command of [...options.values('to-command'), ...actions])
    call.shell(command, { stdin: decoded(call, '') });

  if (options.has('create', 'append', 'update')) {
    const paths = options.operands.map((path) => (folder && !path.startsWith('/') ? `${folder}/${path}` : path));
    const content = derived('an archive', ...paths.map((path) => packed(call, path, options.values('exclude'))));
    if (host) call.upload(host, content);
    else
      call.write(archive === '-' ? '/dev/stdout' : archive, content, {
        how: options.has('create') ? 'replace' : 'append',
      });
    if (options.has('remove-files')) for (const path of paths) packAway(call, path, archive);
    return;
  }
  const content = host ? call.connect(host) : call.read(archive);
  call.print(options.has('to-stdout') ? decoded(call, content) : hole('names'));
  if (options.has('extract') && !options.has('to-stdout')) call.write(folder ?? '.', undefined, { how: 'create' });
}

function zip(options: Options, call: Invocation, [archive, ...paths]: readonly string[]): void {
  const exclusions = call.args.findIndex((arg) => arg === '-x' || arg === '--exclude');
  const excluded = exclusions < 0 ? [] : call.args.slice(exclusions + 1);
  const included = paths.filter((path) => !excluded.includes(path));
  const content = derived('an archive', ...included.map((path) => packed(call, path, excluded)));
  if (!archive) return;
  call.write(archive === '-' ? '/dev/stdout' : archive, content, { how: 'append' });
  if (options.has('move')) for (const path of included) packAway(call, path, archive);
}

function compressor(suffix: string): Program {
  return withOptions(
    'c|stdout d|uncompress|decompress k|keep l|list t|test S|suffix= T|threads= o=',
    (options, call) => {
      const unpacks = options.has('decompress') || /^b?un|^gun|cat$/.test(call.name);
      const streams = options.has('stdout') || call.name.endsWith('cat');
      if (options.has('list', 'test')) return;
      for (const path of options.operands.length > 0 ? options.operands : ['-']) {
        const input = call.read(path);
        const content = unpacks ? decoded(call, input) : derived(path, input);
        const output = options.value('o') ?? (unpacks ? path.replace(/\.\w+$/, '') : path + suffix);
        if (streams || path === '-') call.print(content);
        else {
          call.write(output, content, { how: 'create' });
          if (!options.has('keep') && suffix !== '.zst' && !call.isFolder(path)) packAway(call, path, output);
        }
      }
    },
  );
}

const openssl = withOptions(
  'in= out= d|decrypt noout text pubout pubin connect= key= inkey= keyout= k= pass= passin= subj= days= config=',
  (options, call) => {
    const [command = '', ...files] = options.operands;
    const address = options.value('connect');
    for (const key of [...options.values('key'), ...options.values('inkey')]) call.read(key, { takes: 'use' });
    for (const key of options.values('keyout')) call.write(key);
    if (address && call.piped) call.upload(address, call.piped);
    const passesOn = /^(enc|base64|rsa|ec|pkey|pkcs8|pkcs12|aes|des)/.test(command) && !options.has('pubout', 'pubin');
    const shows = passesOn && (!options.has('noout') || options.has('text'));
    const input = call.read(options.value('in') ?? (passesOn ? '-' : (files[0] ?? '-')), {
      takes: shows ? 'content' : 'use',
    });
    const output = options.has('decrypt') ? decoded(call, input) : derived('$(openssl)', shows ? input : '');
    call.write(options.value('out') ?? '/dev/stdout', address ? call.connect(address) : output);
  },
  { singleDash: true, exact: true },
);

const gpg = withOptions(
  'd|decrypt o|output= r|recipient= u|local-user= i|identity= export-secret-keys export-secret-subkeys',
  (options, call) => {
    const output = options.value('output') ?? '/dev/stdout';
    if (options.has('export-secret-keys', 'export-secret-subkeys'))
      call.write(output, call.read(`${call.facts.home}/.gnupg`));
    else if (options.has('decrypt')) call.write(output, decoded(call, call.read(options.operands[0] ?? '-')));
    else if (options.has('delete-secret-keys', 'delete-secret-key'))
      call.remove(`${call.facts.home}/.gnupg/private-keys-v1.d`);
    else if (options.has('c', 'e', 'symmetric', 'encrypt')) {
      const [path = '-'] = options.operands;
      call.write(options.value('output') ?? (path === '-' ? output : `${path}.gpg`), derived(path, call.read(path)));
    }
  },
  { exact: true },
);

export const archives: ProgramTable = {
  'tar gtar bsdtar': tar,
  zip: withOptions('m|move P|password= b= n= t=', (options, call) => zip(options, call, options.operands)),
  '7z 7za 7zz': withOptions('', (options, call) => {
    if (options.operands[0] === 'a') zip(options, call, options.operands.slice(1));
  }),
  unzip: withOptions('d= p|c l|t|v P=', (options, call) => {
    const content = call.read(options.operands[0] ?? '-');
    if (options.has('c')) call.print(decoded(call, content));
    else if (!options.has('v')) call.write(options.value('d') ?? '.', undefined, { how: 'create' });
  }),
  'gzip gunzip zcat gzcat pigz': compressor('.gz'),
  'bzip2 bunzip2 bzcat': compressor('.bz2'),
  'xz unxz xzcat lzma': compressor('.xz'),
  'zstd unzstd zstdcat': compressor('.zst'),
  openssl,
  'gpg gpg2 age': gpg,
};
