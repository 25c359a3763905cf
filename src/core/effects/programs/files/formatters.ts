// Formatters and linters, which rewrite the files that they name.
import type { Options } from '../../options.js';
import { type Program, type ProgramTable, withOptions } from '../../program.js';
import { globbed } from '../../targets.js';

const rewrites = (spec: string, pathsOf: (options: Options) => readonly string[] | false): Program =>
  withOptions(
    spec,
    (options, call) => {
      for (const path of pathsOf(options) || []) call.write(globbed(path), undefined, { how: 'edit' });
    },
    { exact: true },
  );

const whenTold = (spec: string): Program => rewrites(spec, ({ has, operands }) => has('write') && operands);

const byDefault = (spec: string): Program => rewrites(spec, ({ has, operands }) => !has('check', 'diff') && operands);

export const formatters: ProgramTable = {
  prettier: whenTold('w|write config= ignore-path= parser= plugin= log-level= print-width= tab-width= trailing-comma='),
  'eslint stylelint': whenTold('fix|write c|config= ext= f|format= rule= max-warnings= ignore-pattern= ignore-path='),
  'gofmt goimports gofumpt shfmt': whenTold('w|write r= i='),
  'clang-format': whenTold('i|write style='),
  'black isort rustfmt': byDefault(
    'l|line-length= t|target-version= config= config-path= edition= exclude= profile= c|check-only|check',
  ),
  biome: rewrites('fix|apply|write config-path=', ({ has, operands }) => has('write') && operands.slice(1)),
  ruff: rewrites(
    'config= select= ignore= line-length= exclude=',
    ({ has, operands: [verb, ...paths] }) => (verb === 'format' ? !has('check', 'diff') : has('fix')) && paths,
  ),
};
