/** A map that forgets what has not been touched for at least `capacity` other keys. */
export class Recent<Value> {
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  /** The value remembered for `key`, or else a new one, which is remembered from now on. */
  getOrMake(key: string, make: () => Value): Value {
    const value = this.current.get(key) ?? this.previous.get(key) ?? make();
    if (this.current.size >= this.capacity) [this.previous, this.current] = [this.current, new Map()];
    this.current.set(key, value);
    return value;
  }
}
