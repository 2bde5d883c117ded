// Running asynchronous work in turn.

export type Queue = <Result>(work: () => Promise<Result> | Result) => Promise<Result>;

/** Each piece of work starts when the one before it has ended, however that went. */
export function queue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
