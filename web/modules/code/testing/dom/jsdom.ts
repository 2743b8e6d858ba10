// The jsdom that is shipped, as dom-jsdom.js.
export { CookieJar, JSDOM, ResourceLoader, VirtualConsole } from "jsdom";
