// Both packages whole, with the four protocols that Tabkeel's core speaks.
export * as core from "@earendil-works/pi-agent-core";
export * as ai from "@earendil-works/pi-ai";
export * as anthropic from "@earendil-works/pi-ai/api/anthropic-messages";
export * as gemini from "@earendil-works/pi-ai/api/google-generative-ai";
export * as responses from "@earendil-works/pi-ai/api/openai-responses";
export { create } from "./pi.js";
