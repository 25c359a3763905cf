/** A pass over the log keeps next to nothing, yet V8 would let garbage pile up for as long as it lasts. */
export function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
  // Bytecode that is cached under other flags than the next process starts with is of no use to it.
  process.prependOnceListener('exit', () =>
    setFlagsFromString('--semi-space-growth-factor=2 --heap-growing-percent=0'),
  );
}
