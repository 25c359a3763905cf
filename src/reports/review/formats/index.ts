import { printableJson } from '../../../base/text.js';
import type { Format } from '../report-model.js';
import { markdown } from './markdown.js';
import { text } from './text.js';

export const FORMATS: Readonly<Record<string, Format>> = {
  text,
  md: markdown,
  json: (report) => printableJson(report, 2),
};
