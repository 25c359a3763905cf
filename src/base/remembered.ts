function keyOf(args: readonly unknown[]): string {
  if (args.length === 0) return '';
  return args.length === 1 && typeof args[0] === 'string' ? `=${args[0]}` : JSON.stringify(args);
}

/** Works each answer out once. The arguments must be plain data. */
export function remembered<Args extends readonly unknown[], Answer>(
  ask: (...args: Args) => Answer,
): (...args: Args) => Answer {
  const answers = new Map<string, Answer>();
  return (...args) => {
    const key = keyOf(args);
    if (!answers.has(key)) answers.set(key, ask(...args));
    return answers.get(key) as Answer;
  };
}

/** Works an answer out once for each object, and forgets it with the object. Later arguments count only the first time. */
export function rememberedFor<Owner extends object, Rest extends readonly unknown[], Answer extends object>(
  ask: (owner: Owner, ...rest: Rest) => Answer,
): (owner: Owner, ...rest: Rest) => Answer {
  const answers = new WeakMap<Owner, Answer>();
  return (owner, ...rest) => {
    const known = answers.get(owner);
    if (known) return known;
    const answer = ask(owner, ...rest);
    answers.set(owner, answer);
    return answer;
  };
}
