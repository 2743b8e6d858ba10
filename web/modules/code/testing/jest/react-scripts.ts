// The config that react-scripts gives Jest.
import { join } from "node:path";
import { parse } from "dotenv";
import type { NotRun } from "../runner";
import type { ProjectFiles } from "./project-files";
import type { Options } from "./settings";

export interface ReactScripts {
  options: Options;
  env: Record<string, string>;
  jestMajor: number;
  notRun: NotRun[];
}

export async function reactScripts(files: ProjectFiles, root: string, starter: string): Promise<ReactScripts> {
  const major = (await files.major("react-scripts", root)) ?? 5;
  const own = ((await files.manifest(root)).jest ?? {}) as Options;
  const setup = await files.present(
    root,
    ["js", "ts", "tsx", "jsx"].map((end) => `src/setupTests.${end}`),
  );
  const [tsconfig] = await files.present(root, ["tsconfig.json", "jsconfig.json"]);
  const { baseUrl } = tsconfig ? await files.compilerOptions(tsconfig) : { baseUrl: undefined };
  const home = await files.loader.locate("react-scripts/package.json");
  const polyfill = await files.loader.locate("react-app-polyfill/jsdom.js", home);
  const options: Options = {
    roots: ["<rootDir>/src"],
    setupFiles: polyfill ? [polyfill] : [],
    setupFilesAfterEnv: setup.slice(0, 1),
    testMatch: ["<rootDir>/src/**/__tests__/**/*.{js,jsx,ts,tsx}", "<rootDir>/src/**/*.{spec,test}.{js,jsx,ts,tsx}"],
    testEnvironment: "jsdom",
    transformIgnorePatterns: ["/node_modules/.+\\.(js|jsx|mjs|cjs|ts|tsx)$"],
    modulePaths: typeof baseUrl === "string" ? [join(root, baseUrl)] : [],
    moduleFileExtensions: ["web.js", "js", "web.ts", "ts", "web.tsx", "tsx", "json", "web.jsx", "jsx", "node"],
    ...(major >= 4 && { resetMocks: true, testRunner: "jest-circus/runner" }),
    ...own,
    moduleNameMapper: { "^react-native$": "react-native-web", ...own.moduleNameMapper },
    transform: {
      "^.+\\.(js|jsx|mjs|cjs|ts|tsx)$": ["react-scripts/babel", { runtime: major >= 4 ? "automatic" : "classic" }],
      "^.+\\.(css|module\\.s[ac]ss)$": "react-scripts/style",
      "^(?!.*\\.(js|jsx|mjs|cjs|ts|tsx|css|json)$)": "react-scripts/asset",
      ...own.transform,
    },
  };
  const notRun: NotRun[] = [];
  if (starter !== "react-scripts") notRun.push({ setting: starter, reason: "Its changes to the config are not made." });
  const env = { PUBLIC_URL: "", ...(await readEnv(files, root, notRun)) };
  return { options, env, jestMajor: major >= 5 ? 27 : major === 4 ? 26 : 24, notRun };
}

async function readEnv(files: ProjectFiles, root: string, notRun: NotRun[]): Promise<Record<string, string>> {
  const { node } = files;
  const env: Record<string, string> = {};
  for (const path of await files.present(root, [".env", ".env.test", ".env.test.local"])) {
    try {
      const text = await node.settled(() => node.fs.readFileSync(path, "utf8"), { ahead: true });
      Object.assign(env, parse(text));
    } catch {
      notRun.push({ setting: path.slice(1), reason: "The file is protected, so its variables are not set." });
    }
  }
  return env;
}
