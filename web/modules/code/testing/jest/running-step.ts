// Stands in for node:async_hooks in jest-circus, which asks it what test is running. No Worker can follow a value
// through an `await`, but as tests run one after another, the answer is the latest that has begun and not ended.

export class AsyncLocalStorage<Store> {
  #open: Store[] = [];

  getStore(): Store | undefined {
    return this.#open.at(-1);
  }

  async run<Value>(store: Store, step: () => Promise<Value>): Promise<Value> {
    this.#open.push(store);
    try {
      return await step();
    } finally {
      this.#open.splice(this.#open.indexOf(store), 1);
    }
  }
}
