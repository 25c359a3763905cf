import type { Target } from '../model/target.js';

/** Every spelling under which a target may be recognised. Places are judged by name, whether or not they exist. */
export const spellingsOf = (target: Target): string[] =>
  target.resolved ? (target.alias ? [target.path, target.alias] : [target.path]) : [target.text];

/** A path as people write it: relative inside the project, with `~` below the home folder. */
export function display(
  target: Target,
  { home, projectRoots }: { home: string; projectRoots: readonly string[] },
): string {
  if (!target.resolved) return target.text;
  const [project] = projectRoots;
  if (project && target.path.startsWith(`${project}/`)) return target.path.slice(project.length + 1);
  return target.path === home || target.path.startsWith(`${home}/`)
    ? `~${target.path.slice(home.length)}`
    : target.path;
}

/** Tests whether a path is, or lies below, one of `entries` in any folder. macOS ignores letter case, so this does. */
export function anywhere(entries: readonly string[]): (path: string) => boolean {
  const wanted = new RegExp(`(^|/)(${entries.map((entry) => entry.replace(/[^\w/ -]/g, '\\$&')).join('|')})(/|$)`, 'i');
  return (path) => wanted.test(path);
}
