// The driver compilers.js. It stays alive between builds, so that each compiler loads once.
import type { Node } from "../runtime/node";
import { compile } from "./compile";
import type { Question, Reply, Settings } from "./protocol";
import { CompileError, Toolchain } from "./toolchain";
import { aliasIn, readSettings } from "./vite-config";

/** By the project's folder. */
const toolchains: Map<string, Toolchain> = new Map();
const settings: Map<string, Settings> = new Map();
/** The last reply for each file that depends on nothing but its text. */
const replies: Map<string, { code: string; reply: Reply }> = new Map();

export default async function answer(node: Node, questions: Question[]): Promise<Reply[]> {
  if (node.changed.some((path) => path.includes("/node_modules"))) {
    toolchains.clear();
    replies.clear();
  }
  if (node.changed.length > 0) for (const tools of toolchains.values()) tools.forgetConfigs();
  const answers: Reply[] = [];
  // One at a time, so that a reading is counted for the file that made it.
  for (const question of questions) {
    try {
      answers.push(await replyTo(node, question));
    } catch (thrown) {
      if (node.isMiss(thrown)) throw thrown;
      const fault = thrown instanceof CompileError ? thrown : new CompileError(question.path, String(thrown));
      answers.push({ errors: [fault.problem] });
    }
  }
  return answers;
}

async function replyTo(node: Node, question: Question): Promise<Reply> {
  const { root, path } = question;
  if (question.op === "settings") {
    const read = await readSettings(node, root, path);
    settings.set(root, read);
    return read;
  }
  const kept = replies.get(path);
  if (kept?.code === question.code) return kept.reply;
  const tools = toolchains.get(root) ?? new Toolchain(node, root, "page", (name) => aliasIn(settings.get(root), name));
  toolchains.set(root, tools);
  const { readings } = tools;
  const reply = await compile(tools, path, question.code);
  if (tools.readings === readings) replies.set(path, { code: question.code, reply });
  return reply;
}
