import type { Phrases } from "../language";

export const chat: Phrases = {
  "The conversations could not be listed": "无法列出对话",
  "The conversation was not opened": "未能打开对话",
  "The conversation was not renamed": "未能重命名对话",
  "The conversation was not forked": "未能创建对话分支",
  "The conversation was not deleted": "未能删除对话",
  "The conversation was not exported": "未能导出对话",
  "“{name}” was not imported": "未能导入“{name}”",
  "The agent is still working in this conversation.": "智能体仍在此对话中工作。",
  "Stop it, or wait until it ends.": "请先停止，或等它结束。",
  "The conversation could not be read": "无法读取对话",
};
