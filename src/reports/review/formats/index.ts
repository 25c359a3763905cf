import { printableJson } from '../../../base/text.js';
import { markdown } from './markdown.js';
import { text } from './text.js';
import type { Format } from './view.js';

export const FORMATS: Readonly<Record<string, Format>> = {
  text,
  md: markdown,
  json: (report) => printableJson(report, 2),
};
