export const panel: Record<string, string> = {
  "A key that you chose not to keep has to be entered again.": "未选择保存的密钥需要重新输入。",
  "Accept the agent's changes first.": "请先接受智能体的更改。",
  "Accepted files stay in this browser.": "已接受的文件保存在此浏览器中。",
  Ended: "已结束",
  "It holds no files yet.": "其中还没有文件。",
  "Other conversations": "其他对话",
  "Save as zip": "另存为 zip",
  "The agent reads and uses the sites you allow, with your logins. It asks before each new site, and goes on when you close this panel.":
    "智能体用你的登录状态读取和操作你允许的网站。访问新网站前会先询问，关闭此面板后也会继续工作。",
  "The agent was restarted": "智能体已重新启动",
  "The extension's background page had stopped. The conversation and its staged changes are kept.":
    "扩展程序的后台页面曾停止运行。对话及其待审更改均已保留。",
  "The site was not allowed": "未能允许该网站",
  "The workspace was not exported": "工作区未导出",
  "Until you close the browser": "直到关闭浏览器",
  "Waits for you": "等你答复",
  "What shall I look up?": "要查些什么？",
  Working: "工作中",
};
