import { open } from 'node:fs/promises';

/** The lines of an export, or of a file that a sink wrote. */
export async function* linesInFile(path: string): AsyncGenerator<string> {
  // `trim` also takes off a byte order mark.
  for await (const line of (await open(path)).readLines()) if (line.trim()) yield line.trim();
}
