/** The build fills this from the folder project/. */
declare module "sample:project" {
  const files: Record<string, string>;
  export default files;
}
