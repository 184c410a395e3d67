declare const BUILD_DIGEST: string;

/** Returns the digest of all code in this build. Pages and their Web Workers share one build. */
export const getBuildId = (): string => BUILD_DIGEST;

/** The `BroadcastChannel` on which the background worker posts its build id when it starts. */
export const BUILD_CHANNEL = 'build';

/** The `localStorage` key of the build id that a page last shared with the worker and the database. */
export const VERIFIED_BUILD_KEY = 'verifiedBuild';
