import { PageController } from "@page-agent/page-controller";

window.controller = new PageController();
