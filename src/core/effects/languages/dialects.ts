// Respells how Perl, PHP and Ruby build a text, so that the reader of Python can work out a path such as "$ENV{HOME}/x".

const STRING = /"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'/;
const VARIABLE = /\$ENV\{['"]?(\w+)['"]?\}|\$_(?:ENV|SERVER)\[['"](\w+)['"]\]/;
/** A comment, a string, a variable of the environment, or a dot between two texts. */
const PERL_PART = new RegExp(String.raw`(?<!\$)#.*|(${STRING.source})|${VARIABLE.source}|\.(?= *["'$])`, 'g');
const RUBY_PART = new RegExp(`#.*|(${STRING.source})`, 'g');
const IN_PERL_STRING = new RegExp(String.raw`(?<!\\)(?:${VARIABLE.source}|\$\{?([A-Za-z]\w*)\}?)`, 'g');

function perlString(text: string): string {
  if (!text.startsWith('"')) return text;
  const filled = text.replace(IN_PERL_STRING, (_, perl, php, own) => (own ? `{$${own}}` : `{ENV.${perl ?? php}}`));
  return filled === text ? text : ` f${filled}`;
}

const rubyString = (text: string): string =>
  text.startsWith('"') && text.includes('#{') ? ` f${text.replaceAll('#{', '{')}` : text;

export function asPython(code: string, interpreter: string): string {
  if (interpreter.startsWith('ruby')) return code.replace(RUBY_PART, (part, text) => (text ? rubyString(text) : part));
  if (!/^(perl|php)/.test(interpreter)) return code;
  return code.replace(PERL_PART, (part, text, perl, php) => {
    if (text) return perlString(text);
    if (perl ?? php) return `ENV.${perl ?? php}`;
    return part === '.' ? '+' : part;
  });
}
