import { type Boot, boot } from "./thread";

addEventListener("message", (event: MessageEvent<Boot>) => boot(event.data), { once: true });
