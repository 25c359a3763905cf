/** A pass over the log keeps next to nothing, yet V8 would double its young generation for as long as it lasts. */
export const keepHeapSmall = (): void =>
  process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1');
