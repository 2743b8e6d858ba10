import app from "./app.css";
import approval from "./chat/views/approval.css";
import chat from "./chat/views/chat.css";
import commitFiles from "./chat/views/commit-files.css";
import composer from "./chat/views/composer.css";
import conversation from "./chat/views/conversation.css";
import markdown from "./chat/views/markdown.css";
import message from "./chat/views/message.css";
import meter from "./chat/views/meter.css";
import modeSwitch from "./chat/views/mode-switch.css";
import progress from "./chat/views/progress.css";
import recipes from "./chat/views/recipes.css";
import toolCard from "./chat/views/tool-card.css";
import floating from "./floating.css";
import controls from "./kit/controls.css";
import empty from "./kit/empty.css";
import fields from "./kit/fields.css";
import fold from "./kit/fold.css";
import icon from "./kit/icon.css";
import listing from "./kit/listing.css";
import notice from "./kit/notice.css";
import theme from "./kit/theme.css";
import change from "./review/views/change.css";
import changes from "./review/views/changes.css";
import conflict from "./review/views/conflict.css";
import diff from "./review/views/diff.css";
import history from "./review/views/history.css";
import dropZone from "./session/views/drop-zone.css";
import folder from "./session/views/folder.css";
import inspector from "./settings/views/inspector.css";
import onDevice from "./settings/views/on-device.css";
import settings from "./settings/views/settings.css";
import tabBar from "./tab-bar.css";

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
