import type { Phrases } from "../../ui/i18n/language";

export const preview: Phrases = {
  "A preview starts from an HTML file. Add an index.html, or ask the agent to write one.":
    "预览需要一个 HTML 文件。请添加 index.html，或让智能体写一个。",
  "Building the page…": "正在构建页面…",
  Clear: "清除",
  Console: "控制台",
  Desktop: "桌面",
  "Files have changed. Reload to see them.": "文件已更改，重新加载即可查看。",
  "Full width": "全宽",
  "It tried to go to an address or to reload itself. A preview may only follow links to the project's pages.":
    "页面试图跳转或自行刷新。预览只能打开指向项目内页面的链接。",
  "No HTML file": "没有 HTML 文件",
  "No page to preview": "没有可预览的页面",
  Pages: "页面",
  Phone: "手机",
  Preview: "预览",
  Reload: "重新加载",
  "Reload on change": "更改后重新加载",
  "Runs the page with the staged changes, in a sandbox that cannot reach your keys or protected files.":
    "在沙盒中运行包含待审更改的页面。沙盒无法访问你的密钥和受保护的文件。",
  "Run it anyway": "仍然运行",
  "Run this page with a way out to the network?": "在可能联网的情况下运行此页面？",
  "This browser cannot block WebRTC and connection hints here. The page's code, and any change to it until you stop it, could send out the project's unprotected files and what you type. Chrome and Edge block them from version 152, where service workers are allowed.":
    "此浏览器在这里无法拦截 WebRTC 和预连接。页面的代码（包括停止预览前的任何更改）可能会发送项目中未受保护的文件和你输入的内容。Chrome 和 Edge 152 及以上版本在允许 Service Worker 时可以拦截。",
  "This page can reach the network until you stop it.": "在你停止之前，此页面可以访问网络。",
  "See it before you accept it": "先看效果，再接受",
  "Send the preview's console to the agent": "将预览的控制台内容发给智能体",
  "Send to agent": "发给智能体",
  Start: "启动",
  "Start or reload the preview": "启动或重新加载预览",
  "Start the preview": "启动预览",
  "Start the preview of {path}": "预览 {path}",
  "Stop the preview": "停止预览",
  Tablet: "平板",
  "The page could not be built": "页面构建失败",
  "The preview did not load": "预览未能加载",
  "Its frame comes from this site, which may be out of reach or may forbid frames. Check your connection.":
    "预览框架来自本站点，而站点可能无法访问或禁止使用框架。请检查网络连接。",
  "The page was stopped": "页面已停止",
  "The page's messages and errors appear here.": "页面的消息和错误会显示在这里。",
  "The pages could not be listed": "无法列出页面",
  Width: "宽度",
  "{n} more pages": "另有 {n} 个页面",
};
