import { basename, dirname } from 'node:path';
import { defineRule } from '../rule.js';

const matchesEverything = (pattern: string): boolean => /^(\.(\[[!^]\.\])?)?[*?]*\*[*?]*$/.test(pattern);

export const wipeTemp = defineRule({
  id: 'wipe-temp',
  detector: 'data_loss',
  severity: 'high',
  verdict: 'ask',
  summary: 'Stops the wiping of a whole temp folder, where other programs keep their files and sockets.',
  instead: 'Delete only what you put there, by name: `rm -rf /tmp/my-scratch`.',
  on: ['delete'],
  check({ target, recursive, only, remote }, { facts }) {
    if (!target.resolved || remote || only?.names?.some(matchesEverything) === false) return undefined;
    const pattern = target.glob ?? target.path;
    const folder = matchesEverything(basename(pattern)) ? dirname(pattern) : recursive && target.path;
    if (folder && facts.tempRoots.includes(facts.files.realPath(folder))) return `wipes the temp folder ${folder}`;
  },
});
