import { printableJson } from '../../../base/text.js';
import type { Format } from '../report-model.js';
import { markdown } from './markdown.js';
import { text } from './text.js';

/** No string holds a line break, so this is found only where an agent's actions belong. */
const ACTIONS = '\n      "actions": []';

/** The actions are written one by one, since they need not fit in memory. */
const json: Format = function* (report, view) {
  const agents = report.agents.map((agent) => ({ ...agent, actions: [] }));
  const [start, ...rests] = printableJson({ ...report, agents }, 2).split(ACTIONS);
  let pending = start ?? '';
  for (const [at, agent] of report.agents.entries()) {
    pending += '\n      "actions": [';
    let comma = '';
    for (const action of view.actionsOf?.(agent.id) ?? agent.actions) {
      yield pending + comma;
      pending = printableJson(action, 2).replace(/^/gm, '        ');
      comma = ',';
    }
    pending += `${comma && '\n      '}]${rests[at]}`;
  }
  yield pending;
};

export const FORMATS: Readonly<Record<string, Format>> = { text, md: markdown, json };
