// The build gives the panel its bundled style sheet as text. Other sheets are imported only to be bundled.
declare module "*.css" {
  const text: string;
  export default text;
}
