declare module "typescript:libraries" {
  /** The texts of the compiler's lib.*.d.ts, by name. */
  const libraries: Record<string, string>;
  export default libraries;
}
