// One number names a tab or a frame in it, so that the gate and the page tools treat a frame as a tab of its own origin.

/** Above every tab's id, which is a 32-bit integer. */
const FRAME_UNIT = 1e10;

export interface Place {
  tabId: number;
  /** 0 for the tab's own page. */
  frameId: number;
}

export function placeOf(id: number): Place {
  return { tabId: id % FRAME_UNIT, frameId: Math.floor(id / FRAME_UNIT) };
}

export function numberOf({ tabId, frameId }: Place): number {
  return frameId * FRAME_UNIT + tabId;
}

/** What is there now. The frames of a page in the back-forward cache are not. */
export async function frameAt(id: number): Promise<chrome.webNavigation.GetFrameResultDetails | undefined> {
  const frame = await chrome.webNavigation.getFrame(placeOf(id));
  return frame?.documentLifecycle === "active" ? frame : undefined;
}
