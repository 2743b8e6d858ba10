// PDF.js's worker half announces itself as it loads, and the sandbox takes any message from its Worker for a failure.
self.postMessage = (): void => {};
