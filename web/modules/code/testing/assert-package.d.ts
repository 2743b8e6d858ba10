declare module "assert/build/assert.js" {
  const assert: Record<string, (...args: unknown[]) => unknown> & {
    AssertionError: new (options: object) => Error;
  };
  export default assert;
}
