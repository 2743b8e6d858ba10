import { expect, test } from "@playwright/test";
import { fetchWheel } from "./downloads.ts";

test("a package is refused where the site has set no location", () => {
  const six = { name: "six", file_name: "six.whl", sha256: "" };
  expect(() => fetchWheel(six.file_name, undefined, [six], undefined)).toThrow("no location for Python packages");
});
