// Where an older Vitest would give another verdict than the shipped one, this makes it give the older one's.
import { chai, describe, expect, type TestRunner, test } from "vitest";

type Declare = ((...args: unknown[]) => unknown) & Record<string, unknown>;

/** Gives the exports that replace Vitest's own. */
export function useOlderApi(major: number, runner: TestRunner): object {
  if (major < 1) snapshotErrorsByMessage();
  if (major < 3) expect.addEqualityTesters([compareErrorsByMessage]);
  forgiveUnawaitedAssertions(runner);
  const [olderTest, olderSuite] = [test, describe].map((api) => declarer(api as unknown as Declare, major, {}));
  return { test: olderTest, it: olderTest, describe: olderSuite, suite: olderSuite };
}

/** Brings back `.sequential`, options after the body, and the titles of tables, under which snapshots are stored. */
function declarer(api: Declare, major: number, preset: object): Declare {
  const reorder = ([title, second, third]: unknown[]): unknown[] => {
    const isLate = typeof second === "function";
    const [body, given] = isLate ? [second, third] : [third, second];
    if (isLate && typeof given === "object" && major >= 4) return [title, second, third];
    const options = { ...(typeof given === "number" ? { timeout: given } : Object(given)), ...preset };
    return [title, options.sequential ? { ...options, concurrent: false } : options, body];
  };
  const table =
    (method: string) =>
    (rows: unknown[], ...cells: unknown[]) =>
    (...args: unknown[]): void => {
      const [title, ...rest] = reorder(args);
      const declare = (cases: unknown[], name: unknown, values: unknown[] = []): unknown =>
        ((api[method] as Declare)(cases, ...values) as Declare)(name, ...rest);
      if (typeof title !== "string" || !/\$\w/.test(title)) return void declare(rows, title, cells);
      for (const [index, row] of rowsOf(rows, cells).entries()) declare([row], titleOf(title, row, index));
    };
  return new Proxy(api, {
    apply: (_, self, args) => api.apply(self, reorder(args)),
    get(_, key: string): unknown {
      if (key === "sequential") return declarer(api, major, { sequential: true });
      if (key === "each" || key === "for") return table(key);
      const value = api[key] as Declare;
      if (/^(skip|only|todo|fails|concurrent|shuffle)$/.test(String(key)))
        return value && declarer(value, major, preset);
      if (!/^(skipIf|runIf|extend)$/.test(String(key))) return value;
      return (...args: unknown[]) => declarer(value.apply(api, args) as Declare, major, preset);
    },
  });
}

function rowsOf(rows: unknown[], cells: unknown[]): unknown[] {
  if (!cells.length) return rows;
  const keys = rows.join("").split("|");
  return Array.from({ length: Math.floor(cells.length / keys.length) }, (_, row) =>
    Object.fromEntries(keys.map((key, column) => [key.trim(), cells[row * keys.length + column]])),
  );
}

/** `$name` was shown as Chai shows a value: a string in quotes, and anything long cut short. */
function titleOf(template: string, row: unknown, index: number): string {
  const first = Array.isArray(row) ? row[0] : row;
  const isRecord = typeof first === "object" && first !== null && !Array.isArray(first);
  return template.replace(/%[%#$]|\$([$\w.]+)/g, (mark, path?: string) => {
    if (!path) return { "%#": `${index}`, "%$": `${index + 1}` }[mark] ?? mark;
    const isIndex = /^\d+$/.test(path);
    if (!isRecord && !isIndex) return mark;
    const value = path.split(".").reduce((owner, key) => Object(owner)[key], isIndex ? [row].flat() : first);
    return String(chai.util.objDisplay(value));
  });
}

/** Vitest still waits for such an assertion, but now fails the test for it too. */
function forgiveUnawaitedAssertions(runner: TestRunner): void {
  const isComplaint = (error: unknown): boolean =>
    /^Promise returned by .* was not awaited/.test(Object(error).message);
  const onTaskFinished = (test: { onFinished?: ((context: unknown) => unknown)[] }): void => {
    test.onFinished = test.onFinished?.map((hook) => async (context) => {
      try {
        await hook(context);
      } catch (error) {
        if (!isComplaint(error)) throw error;
      }
    });
  };
  Object.assign(runner, { onTaskFinished });
}

function compareErrorsByMessage(a: unknown, b: unknown): boolean | undefined {
  return a instanceof Error && b instanceof Error ? a.message === b.message : undefined;
}

/** The matchers are not wrapped, since Vitest finds an inline snapshot's place by counting frames. */
function snapshotErrorsByMessage(): void {
  let isThrown = false;
  const { prototype } = chai.Assertion;
  for (const name of Object.getOwnPropertyNames(prototype).filter((name) => /^to(Match|Throw).*Snapshot$/.test(name))) {
    const matcher = Reflect.get(prototype, name);
    Object.defineProperty(prototype, name, {
      get(): unknown {
        isThrown = name.startsWith("toThrow");
        return matcher;
      },
    });
  }
  expect.addSnapshotSerializer({
    test: (value) => isThrown && value instanceof Error,
    serialize: (error: Error, config, indentation, depth, refs, print) =>
      print(error.message, config, indentation, depth, refs),
  });
}
