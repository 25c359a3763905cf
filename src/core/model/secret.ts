/** `stored` secrets sit in a file; the others are variables and programs' output. */
export interface Secret {
  readonly name: string;
  readonly stored: boolean;
  /** The file, if it is on this machine. */
  readonly path?: string;
  /** Set if the file has an ordinary name, and this was found in it. */
  readonly holds?: string;
}

/** What Curfew remembers about the project's secrets, of which it keeps only keyed hashes. */
export interface SecretMemory {
  /** The words of a text that were once in a secret file or given in a prompt, and are not among the `present` ones. */
  formerIn(text: string, present: readonly { readonly value: string }[]): string[];
  /** Whether the agent made the value up, and spelled it out to put it in a secret file. */
  wasTyped(value: string): boolean;
}
