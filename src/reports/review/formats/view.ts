import type { Terminal } from '../../../base/terminal.js';
import type { Report } from '../report-model.js';

export interface View {
  /** Nothing is abridged, and findings of severity `info` are shown. */
  readonly verbose: boolean;
  readonly listsActions: boolean;
  readonly terminal: Terminal;
}

export type Format = (report: Report, view: View) => string;
