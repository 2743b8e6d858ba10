// The assert and util packages read process.env as they load, which may be before the runtime gives `process`.
(globalThis as { process?: object }).process ??= { env: {} };
