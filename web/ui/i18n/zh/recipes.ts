import type { Phrases } from "../language";

export const recipes: Phrases = {
  Recipes: "配方",
  "Save as recipe": "保存为配方",
  "A recipe repeats these steps without a model. It asks for approval as the agent does.":
    "配方无需模型即可重复这些步骤，并且和智能体一样会请求批准。",
  Name: "名称",
  "Ask for these values each time": "每次运行时询问这些值",
  "Name for {value}": "{value} 的参数名",
  Steps: "步骤",
  "{n} steps": "{n} 步",
  "Set “{name}” to {value}": "将“{name}”设为 {value}",
  "Read the page": "读取页面",
  "Open {address}": "打开 {address}",
  "Close the tab": "关闭标签页",
  Run: "运行",
  Done: "已完成",
  "Step {step} of {total}…": "第 {step} 步，共 {total} 步…",
  "Stopped at step {step} of {total}": "已在第 {step} 步停止，共 {total} 步",
  "Every step is done.": "所有步骤均已完成。",
  "Click again to delete it": "再次点击以删除",
  "No recipes": "还没有配方",
  "When the agent has done a job on a page, save it as a recipe from the chat.":
    "智能体在页面上完成任务后，可在对话中将其保存为配方。",
  "The recipes could not be listed": "无法列出配方",
  "The recipe was not saved": "配方未保存",
  "The recipe was not deleted": "配方未删除",
  "The recipe did not start": "配方未能启动",
};
