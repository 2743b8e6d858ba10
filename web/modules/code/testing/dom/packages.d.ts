declare module "jsdom" {
  export const CookieJar: unknown;
  export const JSDOM: unknown;
  export const ResourceLoader: unknown;
  export const VirtualConsole: unknown;
}
