// Programs that print what they read, or something made from it.
import { fieldsIn, isFields } from '../../../../base/fields.js';
import { derived, fill, hole, isKnown, withoutSecrets } from '../../../shell/holes.js';
import type { Options } from '../../options.js';
import { type Invocation, type Program, type ProgramTable, withOptions } from '../../program.js';
import { DETAILS } from '../../targets.js';
import { decoded } from '../files/archives.js';

/** The named files one after another, or standard input. */
export const inputOf = (call: Invocation, paths: readonly string[]): string =>
  (paths.length > 0 ? paths : ['-']).map((path) => call.read(path)).join('');

/** Some of the lines: keeping them all errs on the safe side, but a file's are no longer known. */
export const someLines = (text: string): string =>
  fill(text, ({ kind, label }) => (kind === 'file' ? hole(label) : undefined));

export const transformed = (call: Invocation, text: string): string => derived(`$(… | ${call.name})`, text);

/** A column of each line. From `ls -l` or `git status -s`, it is taken to be the name. */
export function column(call: Invocation, text: string): string {
  return text.startsWith(DETAILS) ? text.replaceAll(DETAILS, '') : transformed(call, text);
}

type Output = (text: string, call: Invocation, options: Options) => string;

const filter = (spec: string, output: Output): Program =>
  withOptions(spec, (options, call) =>
    call.write(options.value('output') ?? '/dev/stdout', output(inputOf(call, options.operands), call, options)),
  );

const unchanged: Output = (text) => text;
const changed: Output = (text, call) => transformed(call, text);
const summary: Output = (_, call) => hole(`$(${call.name})`);
const coded: Output = (text, call, options) => (options.has('decode') ? decoded(call, text) : transformed(call, text));

/** What `head` or `tail` shows of a file that it is given by name. In a pipe, the lines are no longer where they were. */
function endOf(content: string, call: Invocation, options: Options): string | undefined {
  const count = options.value('lines') ?? call.args.map((arg) => /^-(\d+)$/.exec(arg)?.[1]).find(Boolean) ?? '10';
  if (options.operands.length === 0 || options.has('bytes', 'f', 'F', 'follow') || !/^[1-9]\d*$/.test(count))
    return undefined;
  const lines = content.replace(/\n$/, '').split('\n');
  return (call.name.endsWith('head') ? lines.slice(0, Number(count)) : lines.slice(-Number(count))).join('\n');
}

/** What a plain path such as `.client.id` selects in a JSON text. */
function selectedBy(program: string, content: string): string | undefined {
  const data: unknown = /^(\.\w+)+$/.test(program) ? fieldsIn(content) : undefined;
  const keys = program.split('.').slice(1);
  return data === undefined
    ? undefined
    : JSON.stringify(keys.reduce<unknown>((inner, key) => (isFields(inner) ? inner[key] : null), data) ?? null);
}

/** jq and its like take a program first. One that lists keys shows no values. */
const querying = (spec: string): Program =>
  withOptions(spec, (options, call) => {
    // `--arg name value` takes two words, and the second is left among the operands.
    const values = call.args.filter((_, at) => /^--(arg|argjson|slurpfile|rawfile)$/.test(call.args[at - 2] ?? ''));
    const operands = options.operands.filter((operand) => !values.includes(operand) && !/^(e|eval)$/.test(operand));
    const [program = '', ...paths] = options.has('from-file') ? ['', ...operands] : operands;
    if (options.has('inplace')) for (const path of paths) call.write(path, program, { how: 'edit' });
    const input = options.has('null-input', 'inplace') ? '' : inputOf(call, paths);
    const shows = /\b(keys|keys_unsorted|length|type)$|^has\(/.test(program)
      ? withoutSecrets(input)
      : call.secrets.narrowed(input, (content) => selectedBy(program, content));
    call.print(transformed(call, /^\$?(env|ENV)$/.test(program) ? hole('the environment', 'secret') : shows));
  });

export const filters: ProgramTable = {
  'cat bat batcat less more most pv': filter('l|language= r|line-range= style=', unchanged),
  'head ghead tail gtail': filter('n|lines= c|bytes= s|sleep-interval= pid=', (text, call, options) =>
    someLines(call.secrets.narrowed(text, (content) => endOf(content, call, options))),
  ),
  'sort tac shuf uniq': filter('o|output= k|key= t|field-separator= T= S= s|separator', someLines),
  'nl pr fold fmt expand unexpand column paste rev join comm iconv envsubst col look': filter(
    'w|width= s= d= b= v= f= t= o|output=',
    changed,
  ),
  'od hexdump hd strings': filter('n|bytes= N= j= t= A= s= e=', changed),
  'diff sdiff colordiff delta': filter('U|unified=? x|exclude= I= L|label= q|brief', (text, call, options) =>
    transformed(call, options.has('brief') ? '' : text),
  ),
  xxd: filter('r|decode g= c= l= s=', coded),
  'base64 base32 basenc uudecode': withOptions('d|D|decode w|wrap= i|ignore-garbage o|output= b=', (options, call) =>
    call.write(options.value('output') ?? '/dev/stdout', coded(inputOf(call, options.operands), call, options)),
  ),
  'wc cmp cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum': filter('a|algorithm=', summary),
  cut: filter('d|delimiter= f|fields= c|characters= b|bytes=', (text, call, options) => {
    const namesOnly = options.value('delimiter') === '=' && options.value('fields') === '1';
    return column(call, namesOnly ? withoutSecrets(text) : text);
  }),
  tr: (call) => {
    const input = call.piped ?? '';
    const trimsLines = call.args.length === 2 && call.args[0] === '-d' && /^(\\[nr])+$/.test(call.args[1] ?? '');
    call.print(trimsLines && isKnown(input) ? input.replace(/[\r\n]/g, '') : transformed(call, input));
  },
  'jq gojq jaq': querying('f|from-file= n|null-input arg= argjson= slurpfile= rawfile= indent= L='),
  yq: querying('i|inplace n|null-input o|output-format= p|input-format= I|indent='),
};
