import controls from "./controls.css";
import theme from "./theme.css";
import app from "./views/app.css";
import approval from "./views/approval.css";
import change from "./views/change.css";
import changes from "./views/changes.css";
import chat from "./views/chat.css";
import commitFiles from "./views/commit-files.css";
import composer from "./views/composer.css";
import conflict from "./views/conflict.css";
import conversation from "./views/conversation.css";
import diff from "./views/diff.css";
import dropZone from "./views/drop-zone.css";
import empty from "./views/empty.css";
import fields from "./views/fields.css";
import floating from "./views/floating.css";
import fold from "./views/fold.css";
import folder from "./views/folder.css";
import history from "./views/history.css";
import icon from "./views/icon.css";
import inspector from "./views/inspector.css";
import listing from "./views/listing.css";
import markdown from "./views/markdown.css";
import message from "./views/message.css";
import meter from "./views/meter.css";
import modeSwitch from "./views/mode-switch.css";
import notice from "./views/notice.css";
import onDevice from "./views/on-device.css";
import progress from "./views/progress.css";
import recipes from "./views/recipes.css";
import settings from "./views/settings.css";
import tabBar from "./views/tab-bar.css";
import toolCard from "./views/tool-card.css";

/** Every style of the panel, for one constructed sheet: a CSP allows that without unsafe-inline. */
export const styles: string = [
  theme,
  controls,
  app,
  approval,
  change,
  changes,
  commitFiles,
  composer,
  conflict,
  conversation,
  diff,
  dropZone,
  empty,
  fields,
  floating,
  fold,
  folder,
  history,
  icon,
  listing,
  markdown,
  message,
  meter,
  modeSwitch,
  notice,
  progress,
  settings,
  onDevice,
  tabBar,
  toolCard,
  chat,
  inspector,
  recipes,
].join("\n");
