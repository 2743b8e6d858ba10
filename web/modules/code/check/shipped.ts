// dist/typescript.js: the compiler for projects that have none that runs here, with its libraries.
export { default as libraries } from "typescript:libraries";
export { default as ts } from "typescript6";
