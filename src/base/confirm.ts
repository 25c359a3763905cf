import { createInterface } from 'node:readline';

/** Asks at the terminal. Ctrl-C and Ctrl-D mean no. */
export function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const onClose = () => {
      process.stderr.write('\n');
      resolve(false);
    };
    terminal.once('close', onClose).question(`${question} [y/N] `, (answer) => {
      terminal.off('close', onClose).close();
      resolve(/^y(es)?$/i.test(answer.trim()));
    });
  });
}
