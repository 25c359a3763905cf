/** Works each answer out once. The arguments must be plain data. */
export function remembered<Args extends readonly unknown[], Answer>(
  ask: (...args: Args) => Answer,
): (...args: Args) => Answer {
  const answers = new Map<string, Answer>();
  return (...args) => {
    const key = args.length === 1 && typeof args[0] === 'string' ? `=${args[0]}` : JSON.stringify(args);
    if (!answers.has(key)) answers.set(key, ask(...args));
    return answers.get(key) as Answer;
  };
}
