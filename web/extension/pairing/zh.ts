import type { Phrases } from "../../ui/i18n/language";

export const pairing: Phrases = {
  "Anyone on the network could pose as a page on http.": "网络上的任何人都可能冒充使用 http 的页面。",
  "Chrome gave no access to {origin}.": "Chrome 未授予对 {origin} 的访问权限。",
  "Copy it from the IDE's Web settings.": "请从 IDE 的“网络”设置中复制。",
  Pair: "配对",
  "Pair Tabkeel's IDE to let it fetch and search through the extension. Every page of {origin} can then read all your granted sites, with your logins, without asking.":
    "与 Tabkeel 的 IDE 配对后，它就能通过扩展程序获取网页和搜索。届时，{origin}下的每个页面都可以使用你的登录状态读取所有已授权的网站，且不会询问。",
  "Paired pages": "已配对的页面",
  "That is not an origin.": "这不是有效的源。",
  "that origin": "该源",
  "The IDE's origin": "IDE 的源",
  "The page is still paired": "页面仍处于配对状态",
  "The page was not paired": "页面未配对",
  "Try again, and allow it.": "请重试并选择允许。",
  Unpair: "取消配对",
  "Unpair {origin}": "取消与 {origin} 的配对",
  "Use https, or localhost.": "请使用 https 或 localhost。",
};
