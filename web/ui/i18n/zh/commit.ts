import type { Phrases } from "../language";

export const commit: Phrases = {
  "Deletes {n} files": "删除 {n} 个文件",
  "Adds {n} files": "新增 {n} 个文件",
  "Changes {n} files": "修改 {n} 个文件",
  "Commits to {branch}. Git's hooks will not run.": "将提交到 {branch}。Git 钩子不会运行。",
  "Commits to no branch, as HEAD is detached. Git's hooks will not run.":
    "HEAD 处于分离状态，此提交不属于任何分支。Git 钩子不会运行。",
};
