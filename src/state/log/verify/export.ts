import { LogKey } from '../head.js';
import { Inspection } from './inspection.js';
import { sealLine } from './seal.js';

/** Text to write out in order. The store is checked on the way, so the seal never vouches for what was forged. */
export function* exportLog(
  path: string,
  session?: string,
): Generator<string, { events: number; problems: readonly string[] }> {
  const inspection = new Inspection(path, session);
  for (const page of inspection.pages()) yield page.map(({ line }) => `${line}\n`).join('');
  const { chain, key, problems } = inspection;
  if (chain.events > 0 || problems.length > 0) yield `${sealLine(key ?? LogKey.random(), chain, problems, session)}\n`;
  return { events: chain.events, problems };
}
