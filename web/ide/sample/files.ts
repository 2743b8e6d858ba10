import project from "sample:project";

/** The sample workspace's texts, by path. The shell imports this on demand. */
export const sampleFiles: Record<string, string> = project;
