import { type Host, type Level, maxText } from "../protocol";

function describe(value: unknown): string {
  if (value instanceof Element) return `<${value.localName}>`;
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, inner) => (inner instanceof Map || inner instanceof Set ? [...inner] : inner));
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** Fills in %s and its like, as the console does. */
function format([first, ...rest]: unknown[]): string {
  const fill = (mark: string): string => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === "%c" ? "" : describe(value);
  };
  const head = typeof first === "string" ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
  return [head, ...rest.map(describe)].join(" ");
}

/** Passes on what a developer would see in the browser's console. */
export function reportConsole(send: Host["console"]): void {
  // A page that logs in a loop must not drown the host's thread.
  let allowance = 200;
  setInterval(() => {
    allowance = 200;
  }, 1000);
  const say = (level: Level, text: string, stack: string = ""): void => {
    if (allowance-- > 0) send(level, text.slice(0, maxText), stack.slice(0, maxText));
  };
  const levels = { debug: "log", log: "log", info: "log", table: "log", warn: "warn", error: "error" } as const;
  for (const [method, level] of Object.entries(levels) as [keyof typeof levels, Level][]) {
    const original = console[method] as (...values: unknown[]) => void;
    console[method] = (...values: unknown[]): void => {
      original(...values);
      say(level, format(values), (values.find((value) => value instanceof Error) ?? new Error()).stack);
    };
  }
  addEventListener("error", ({ message, error, filename, lineno, colno }) => {
    say("error", message, `${error?.stack ?? ""}\n${filename.slice(0, 300)}:${lineno}:${colno}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    say("error", `Uncaught (in promise) ${describe(reason)}`, String(reason?.stack ?? ""));
  });
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    // The project's own pictures are refused at first, and then supplied. Of an extension's, only the scheme is told.
    const own = blockedURI.startsWith(new URL(document.baseURI).origin) || blockedURI === "chrome-extension";
    if (effectiveDirective === "img-src" && own) return;
    say("warn", `Blocked ${blockedURI}: a preview loads only the project's files.`);
  });
  // Real dialogs would cover the host's page, and a loop of them would keep the user from Stop.
  for (const [name, answer] of Object.entries({ alert: undefined, confirm: true, prompt: null })) {
    Reflect.set(window, name, (text: unknown): unknown => {
      say("log", `${name}: ${describe(text)}`, new Error().stack);
      return answer;
    });
  }
}
