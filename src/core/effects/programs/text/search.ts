// grep and its relatives.

import { posix } from 'node:path';
import { isSecretFile } from '../../../secrets/stores.js';
import { hole, traces, withoutSecrets } from '../../../shell/holes.js';
import { matchesPattern } from '../../../shell/patterns.js';
import { type Invocation, type Program, type ProgramTable, withOptions } from '../../program.js';
import { someLines } from './filters.js';
import { matchingLines, shownOf, spelledOut } from './matching.js';

interface Search {
  readonly recursive: boolean;
  readonly showsContent: boolean;
  /** Globs on the names of the files to search. */
  readonly include: readonly string[];
  /** What it would show of an ignored file that it comes upon. Without this, it skips such files. */
  readonly stumblesOn?: (path: string) => string;
}

/** The secret files below a folder that a glob picks out. If there are none yet, the glob itself is judged. */
function filesSought(call: Invocation, folder: string, glob: string): string[] {
  const name = glob.replace(/^\*(?=\.env)/, '');
  const root = call.target(folder);
  if (!root.resolved || !isSecretFile(call.target(`${folder}/${name}`), call.facts)) return [];
  const here = call.facts.files.list(root.path).map((entry) => `${root.path}/${entry}`);
  const paths = [...new Set([...here, ...call.secrets.filesBelow(root.path)])];
  const found = paths.filter((path) => matchesPattern(glob, posix.basename(path)));
  return found.length > 0 ? found : [`${folder}/${name}`];
}

/** Returns a stand-in for the matching lines. */
export function searchFiles(
  call: Invocation,
  paths: readonly string[],
  { recursive, showsContent, include, stumblesOn }: Search,
): string {
  const wanted = include.filter((glob) => !glob.startsWith('!'));
  const contents = paths.map((path) => {
    if (!recursive || !call.isFolder(path)) return call.read(path);
    // A search of a whole project may meet a secret by accident, and that is masked afterwards. Here it is sought.
    const sought = wanted.flatMap((glob) => filesSought(call, path, posix.basename(glob)));
    const secrets = sought.filter((file) => isSecretFile(call.target(file), call.facts)).map((file) => call.read(file));
    const only = wanted.length > 0 ? { names: wanted.map((glob) => posix.basename(glob)) } : undefined;
    const met = stumblesOn && !only ? call.secrets.metBelow(call.target(path)).map(stumblesOn) : [];
    const below = traces(call.read(path, { recursive, only, takes: showsContent ? 'content' : 'names' }));
    return [below, ...secrets, ...met].join('') || hole(path);
  });
  return showsContent ? someLines(contents.join('')) : '';
}

const SHARED = `e|regexp= f|file= m|max-count= A= B= C= after-context= before-context= context= i|ignore-case v|invert-match
  l|files-with-matches c|count q|quiet o|only-matching files-without-match color=?`;

function searching(spec: string, recursesByDefault: boolean): Program {
  return withOptions(
    `${SHARED} ${spec}`,
    (options, call) => {
      const hasPattern = options.has('regexp', 'file', 'files');
      const patterns = hasPattern ? options.values('regexp') : options.operands.slice(0, 1);
      const given = options.operands.slice(hasPattern ? 0 : 1);
      const recursive = recursesByDefault || options.has('recursive');
      const paths = given.length > 0 ? given : recursive && call.piped === undefined ? ['.'] : ['-'];
      const listsFiles = options.has('files-with-matches', 'files-without-match', 'files');
      const showsContent = !listsFiles && !options.has('count', 'quiet');
      const show = (content: string): string | undefined => shownOf(content, patterns, options);
      const excluded = [
        ...options.values('exclude'),
        ...options.values('include').flatMap((glob) => /^!(.+)/.exec(glob)?.[1] ?? []),
      ];
      const stumblesOn = (path: string): string =>
        excluded.some((glob) => matchesPattern(glob, posix.basename(path)))
          ? ''
          : call.secrets.narrowed(
              call.secrets.standIn({ resolved: true, path }) ?? '',
              (content) => show(content) ?? '',
            );
      const seesIgnored = !recursesByDefault || options.has('u', 'unrestricted', 'no-ignore');
      const search = {
        recursive,
        showsContent,
        include: options.values('include'),
        stumblesOn: seesIgnored ? stumblesOn : undefined,
      };
      const found = call.secrets.narrowed(searchFiles(call, paths, search), show);
      const namesOnly =
        options.has('only-matching') &&
        patterns.every((pattern) => /^\^(\[[^\]]+\][*+]?|\\?[\w+(|)])+=?$/.test(pattern));
      if (listsFiles)
        call.print(paths.map((path) => `${call.isFolder(path) ? `${path}/${hole('', 'match')}` : path}\n`).join(''));
      else if (options.has('count')) call.print(hole('a count'));
      else if (namesOnly) call.print(withoutSecrets(found));
      else {
        const isSifted = options.has('invert-match') && call.captured;
        call.print(matchingLines(isSifted ? spelledOut(found, call) : found, patterns, options));
      }
    },
    { exact: true },
  );
}

export const search: ProgramTable = {
  'grep egrep fgrep ggrep zgrep ugrep': searching(
    'r|R|recursive L|files-without-match include= exclude= exclude-dir= d= D=',
    false,
  ),
  'rg ag ack': searching(
    'g|iglob|glob|include= t|type= T|type-not= r|replace= M|max-columns= j|threads= d|max-depth= sort= sortr= type-add= max-filesize= files',
    true,
  ),
};
