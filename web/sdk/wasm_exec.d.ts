// The build wraps the Go toolchain's wasm_exec.js as this module.
declare module "go:wasm_exec" {
  export interface Go {
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
    exited: boolean;
    _resume(): void;
    _scheduledTimeouts: Map<number, unknown>;
  }
  /** Go takes `scope` for the global object. */
  export function createGo(scope: object): Go;
}
