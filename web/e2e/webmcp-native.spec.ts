import { test, webMCP } from "./harness/index.ts";
import { everyDialect } from "./webmcp-cases.ts";

test.use({ flags: [webMCP] });

everyDialect({ native: true });
