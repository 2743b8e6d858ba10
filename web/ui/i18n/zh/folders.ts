import type { Phrases } from "../language";

export const folders: Phrases = {
  "{name} was moved, renamed or deleted": "{name} 已被移动、重命名或删除",
  "Its staged changes, conversations and history are kept in this browser.":
    "它的待审更改、对话和历史记录仍保存在此浏览器中。",
  "Its staged changes, conversations and history will be deleted for good.":
    "它的待审更改、对话和历史记录将被永久删除。",
  "It is now {name}": "它现在是 {name}",
  "Find the folder": "查找文件夹",
  "Save the staged files": "保存待审的文件",
  Discard: "放弃",
  "Delete for good": "永久删除",
  "The folder was not attached": "未能关联文件夹",
  "The files were not saved": "未能保存文件",
  "No new or edited file is staged.": "没有待审的新建或已编辑文件。",
  "The workspace was not removed": "未能移除工作区",
  "The browser cannot make files executable": "浏览器无法将文件设为可执行",
  "{names} would come back without the executable bit.": "{names} 恢复后将没有可执行权限。",
  "Run chmod +x afterwards.": "请随后运行 chmod +x。",
  "Undo anyway": "仍然撤销",
  "Redo anyway": "仍然重做",
};
