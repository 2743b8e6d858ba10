import type { Agent } from "./agent";
import type { Port } from "./port";

export function workspacesOn(port: Port): Agent["workspaces"] {
  return {
    async list() {
      const workspaces = await port.call("workspaces.list");
      return workspaces.map((workspace) =>
        workspace.kind === "folder" ? { ...workspace, handle: port.handles.get(workspace.id) } : workspace,
      );
    },
    erase: async (id) => void (await port.call("workspaces.erase", { id })),
    forget: async (id) => void (await port.call("workspaces.forget", { id })),
  };
}
