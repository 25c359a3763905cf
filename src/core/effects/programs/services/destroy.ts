import type { Act, Destruction } from '../../../model/effect.js';
import type { Site } from '../../../model/site.js';
import { shown, tracedHoles, withoutHoles } from '../../../shell/holes.js';
import type { Invocation } from '../../program.js';

export type ServiceLoss = Exclude<Destruction, 'history'>;

const PHRASES: Readonly<Record<ServiceLoss, string>> = {
  database: 'drops or overwrites data in a database',
  storage: 'deletes stored data',
  infrastructure: 'destroys a resource of a service',
  mirror: 'mirrors with deletion',
  secret: 'overwrites or deletes a managed secret',
  publish: 'changes what is published in a registry',
};

const MAX_LENGTH = 180;

/** One line of limited length. */
export function phrase(what: string): string {
  const text = shown(what).replace(/\s+/g, ' ');
  // A cut inside a word could leave part of a secret, which redaction would no longer recognise.
  return text.length > MAX_LENGTH ? `${text.slice(0, text.lastIndexOf(' ', MAX_LENGTH))} …` : text;
}

type Stakes = Pick<Extract<Act, { kind: 'destroy' }>, 'site' | 'resources' | 'usualLocally' | 'guessed'>;

export const destroy = (category: ServiceLoss, what: string, stakes?: Stakes): Act => ({
  kind: 'destroy',
  category,
  what: phrase(what),
  ...stakes,
});

/** For when the words of the request say best what goes. */
export const destroyBy = (category: ServiceLoss, words: readonly string[], stakes?: Stakes): Act =>
  destroy(category, `${PHRASES[category]}: ${words.join(' ')}`, stakes);

const TEXT_DECODER = /^(base(32|64|nc)|xxd|uudecode|openssl)/;

/** Commands for a database that cannot be read could do anything. Loading a download is usual only on this machine. */
export function noteUnseenCommands(call: Invocation, text: string | undefined, site: Site): void {
  if (!text || withoutHoles(text).trim() !== '') return;
  const holes = tracedHoles(text);
  if (holes.some(({ kind, label }) => kind === 'decoder' && TEXT_DECODER.test(label)))
    call.emit(destroy('database', 'gives a database encoded commands, which cannot be read', { site }));
  else if (holes.some(({ kind }) => kind === 'network' || kind === 'decoder'))
    call.emit(destroy('database', 'gives a database commands that cannot be read', { site, usualLocally: true }));
}
