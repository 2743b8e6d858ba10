// A frame of another origin cannot be read from its parent, so a reading has a note in its place.

export function isForeignFrame(element: Element): element is HTMLIFrameElement {
  return /^i?frame$/.test(element.localName) && !(element as HTMLIFrameElement).contentDocument;
}

/** The extension, which can reach such a frame, puts its own words here. */
export const foreignFrames: { noteOn(frame: HTMLIFrameElement): string } = {
  noteOn: () => "(A frame of another origin, which cannot be read.)",
};
