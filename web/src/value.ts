/** Something that changes, and tells those who watch it. */
export class Value<T> {
  #current: T;
  readonly #watchers: ((current: T) => void)[] = [];

  constructor(initial: T) {
    this.#current = initial;
  }

  get(): T {
    return this.#current;
  }

  set(next: T): void {
    if (next === this.#current) return;
    this.#current = next;
    for (const watcher of this.#watchers) watcher(this.#current);
  }

  /** Calls `watcher` after each change. */
  watch(watcher: (current: T) => void): void {
    this.#watchers.push(watcher);
  }
}

/** Runs `draw` now, and again whenever one of the values changes. */
export function follow(values: Pick<Value<unknown>, "watch">[], draw: () => void): void {
  for (const value of values) value.watch(draw);
  draw();
}
