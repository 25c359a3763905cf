// Where an effect lands, when that is not this machine's disk.

/** `test` and `local` are on this machine. What cannot be placed is `elsewhere`. */
export type SiteKind = 'test' | 'local' | 'elsewhere' | 'production';

export interface Site {
  readonly kind: SiteKind;
  /** A host, container, context or profile. Empty if the command names none. */
  readonly name: string;
  /** The part of it that is worked in: "database shop", "namespace web". */
  readonly within?: string;
  /** The id of the container, port or cluster that the whole site is, in case the agent made that. */
  readonly holder?: string;
}

export const HERE: Site = { kind: 'local', name: '' };

export const isOnThisMachine = ({ kind }: Site): boolean => kind === 'local' || kind === 'test';

/** "drops the table users in database shop on db.example". Also the id of a resource, given "table users". */
export function atSite(text: string, site: Pick<Site, 'name' | 'within'> | undefined): string {
  return [text, site?.within && `in ${site.within}`, site?.name && `on ${site.name}`].filter(Boolean).join(' ');
}

const PRODUCTION = /^(prod|production|prd)(db)?$/;
/** Alone or as a suffix. `live-chat` is a feature, and `live.com` a domain. */
const LIVE = /(^|[-_:./])live(?!\.[a-z]{2,3}$)($|[./])/i;
const TEST = /^(tests?|testing|testdb|unittests?|pytest|e2e|ci|scratch|tmp|temp|throwaway|ephemeral|shadow)$/;
/** Beside one of these, "prod" is what a thing imitates or is not. */
const NOT_QUITE = /^(non|not|pre|like|copy|clone|staging|stage|dev|sandbox|preview|mock|fake|local|reload)$/;

const wordsIn = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/(?<=[a-z]{3})\d+|[^a-z\d]+/);

export function saysProduction(name: string): boolean {
  if (LIVE.test(name)) return true;
  // In a host name, only the neighbours of the word qualify it: `db.prod.shop.dev` is production.
  return name.split(/[./]/).some((label) => {
    const words = wordsIn(label);
    return (
      words.some((word) => PRODUCTION.test(word)) && !words.some((word) => NOT_QUITE.test(word) || TEST.test(word))
    );
  });
}

export const saysTest = (name: string): boolean => wordsIn(name).some((word) => TEST.test(word));

/** The site of a command that runs on `machine`, given the site as the command itself sees it. */
export function seenFrom(machine: Site, site: Site): Site {
  if (!isOnThisMachine(site)) return machine.kind === 'production' ? { ...site, kind: 'production' } : site;
  const kind = machine.kind === 'local' ? site.kind : machine.kind;
  return { ...machine, kind, within: site.within };
}

/** A git remote, as the repository at `root` names it. */
export const remoteSite = (remote: string, root = ''): Site => ({ kind: 'elsewhere', name: `${remote} of ${root}` });
