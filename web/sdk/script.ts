import { install } from "./loader";

Object.assign(globalThis, { Tabkeel: install((document.currentScript as HTMLScriptElement).src) });
