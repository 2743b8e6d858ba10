export const host: Record<string, string> = {
  "The agent has finished": "智能体已完成",
  "The agent stopped before it was done": "智能体未完成就停止了",
  "The agent waits for your answer": "智能体正在等待你的答复",
};
