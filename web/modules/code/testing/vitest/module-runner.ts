// Bundled in place of "vite/module-runner". Vitest extends this class as it loads, but the sandbox's loader runs modules.
export class EvaluatedModules {}
