/** What to call the unknown result of a call. A method of something nameless, `.join`, would read as a file's name. */
export const resultLabel = (name: string): string =>
  name === '' || name.startsWith('.') ? `<result of ${name ? `${name.slice(1)}()` : 'a call'}>` : `${name}(…)`;
