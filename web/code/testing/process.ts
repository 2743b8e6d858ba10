// The assert package reads process.env as it loads, which may be before the runtime gives `process`.
(globalThis as { process?: object }).process ??= { env: {} };
