// The errors of loading, with Node's codes.
import type { Fault } from "../../compile/unit";

export function coded(code: string, message: string, Kind: ErrorConstructor = Error): Error {
  return Object.assign(new Kind(message), { code });
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

export function notFound(name: string, parent: string, kind: "import" | "require"): Error {
  if (kind === "require") {
    const error = coded("MODULE_NOT_FOUND", `Cannot find module '${name}'\nRequire stack:\n- ${parent}`);
    return Object.assign(error, { requireStack: [parent] });
  }
  const what = /^[./]/.test(name) ? "module" : "package";
  return coded("ERR_MODULE_NOT_FOUND", `Cannot find ${what} '${name}' imported from ${parent}`);
}

export function syntaxError(path: string, { message, line, column }: Fault): Error {
  const error = new SyntaxError(`${path.slice(1)}:${line}:${column}: ${message}`);
  error.stack = `SyntaxError: ${error.message}\n    at ${path}:${line}:${column}`;
  return error;
}
