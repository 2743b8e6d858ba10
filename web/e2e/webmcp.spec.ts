import { everyDialect } from "./webmcp-cases.ts";

everyDialect({ native: false });
