import type { DiskEntry, WorkFacts } from '../model/work.js';

export const isAgentsDatabase = (entry: DiskEntry, work: WorkFacts): boolean => work.authorOf(entry).by === 'agent';
