// A host may draw its questions in the page, where a page tool could answer them in the user's place.
// The open ones are those of every agent, since all work on the same page.
const open: Set<Promise<void>> = new Set();
/** The action that is running. It takes many tasks, and no question is drawn meanwhile. */
let operating: Promise<unknown> | undefined;

/** Counts a question as open until it is answered or withdrawn. */
export async function asking<Answer>(withdrawn: AbortSignal, ask: () => Answer | Promise<Answer>): Promise<Answer> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const close = (): void => {
    open.delete(promise);
    resolve();
  };
  open.add(promise);
  withdrawn.addEventListener("abort", close);
  try {
    if (operating) await operating;
    withdrawn.throwIfAborted();
    return await ask();
  } finally {
    close();
  }
}

/** Runs `operate` while no question is open. */
export async function betweenQuestions<Result>(operate: () => Promise<Result>): Promise<Result> {
  while (open.size > 0 || operating) await Promise.all([...open, operating]);
  const result = operate();
  operating = Promise.allSettled([result]).then(() => {
    operating = undefined;
  });
  return result;
}
