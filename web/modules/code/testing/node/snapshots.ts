// `t.assert.snapshot`. Node writes snapshots only when it is told to update them, so here they are only compared.
import { coded } from "../../runtime/builtins/errors";
import type { Node } from "../../runtime/node";

type Serializer = (value: unknown) => unknown;
type Options = { serializers?: Serializer[] };

export class Snapshots {
  #serializers: Serializer[] = [(value) => JSON.stringify(value, null, 2)];
  #locate = (file: string): string => `${file}.snapshot`;
  #stored: Record<string, string> | undefined;
  #uses: Map<string, number> = new Map();

  readonly settings: object = {
    setDefaultSnapshotSerializers: (serializers: Serializer[]): void => {
      this.#serializers = [...serializers];
    },
    setResolveSnapshotPath: (locate: (file: string) => string): void => {
      this.#locate = locate;
    },
  };

  constructor(
    readonly node: Node,
    readonly file: string,
  ) {}

  assertions(testName: string): object {
    const equal = (actual: string, expected: string): void =>
      (this.node.builtin("assert") as { strictEqual(a: string, b: string): void }).strictEqual(actual, expected);
    return {
      snapshot: (value: unknown, options?: Options): void => {
        const use = (this.#uses.get(testName) ?? 0) + 1;
        this.#uses.set(testName, use);
        const expected = this.#read()[`${testName} ${use}`];
        if (expected === undefined)
          throw missing(`Snapshot '${testName} ${use}' not found in '${this.#locate(this.file)}'.`);
        equal(`\n${this.#serialized(value, options)}\n`, expected);
      },
      fileSnapshot: (value: unknown, path: string, options?: Options): void =>
        equal(this.#serialized(value, options), this.#text(path)),
    };
  }

  #serialized(value: unknown, { serializers = this.#serializers }: Options = {}): string {
    return String(serializers.reduce((soFar, serialize) => serialize(soFar), value));
  }

  #read(): Record<string, string> {
    if (!this.#stored) {
      const exports = Object.create(null);
      new Function("exports", this.#text(this.#locate(this.file)))(exports);
      this.#stored = exports;
    }
    return this.#stored ?? {};
  }

  #text(path: string): string {
    if (!this.node.fs.existsSync(path)) throw missing(`Cannot read snapshot file '${path}'.`);
    return this.node.fs.readFileSync(path, "utf8");
  }
}

function missing(what: string): Error {
  return coded(
    Error,
    "ERR_INVALID_STATE",
    `Invalid state: ${what} Node writes it when run with --test-update-snapshots.`,
  );
}
