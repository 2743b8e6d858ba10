// Stands in for node:zlib, which just-bash imports for commands that no benchmark runs.
function absent() {
  throw new Error("A browser has no node:zlib.");
}

export const constants = {};
export { absent as gunzipSync, absent as gzipSync };
