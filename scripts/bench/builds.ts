import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildCommit, RELEASE_COMMITS } from '@/tests/browser/support/release-builds';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { CHROME_BUILD_DIRECTORY, PROJECT_ROOT } from '../launch/project';

/** An unpacked Chrome build to measure, and the parts of its interface that vary by release. */
export interface Build {
  directory: string;
  /** Equal for two builds only if each can open the other's database without an upgrade. */
  schemaId: string;
  /** The route that lists the imported references. */
  importedRoute: string;
  /** Tells the worker that articles have changed. */
  notifyArticleChange: (app: Tocsin) => Promise<unknown>;
  /** Consents to merge with the remote's data, after the first exchange has asked for that. */
  acceptSyncJoin: (app: Tocsin) => Promise<unknown>;
}

/** Returns a short digest of the files in `directory` that match `patterns`. */
export function computeFileDigest(directory: string, patterns: string[]): string {
  const hash = createHash('sha256');
  for (const path of globSync(patterns, { cwd: directory }).sort())
    hash.update(readFileSync(join(directory, path)));
  return hash.digest('hex').slice(0, 12);
}

export const CURRENT_BUILD: Build = {
  directory: CHROME_BUILD_DIRECTORY,
  schemaId: computeFileDigest(PROJECT_ROOT, ['lib/db/database.ts']),
  importedRoute: 'imported',
  notifyArticleChange: (app) => app.sendRequest('notifyChange', ['articles']),
  acceptSyncJoin: (app) => app.sendRequest('acceptSyncJoin'),
};

const RELEASE_2_INTERFACE: Partial<Build> = {
  importedRoute: 'library',
  notifyArticleChange: (app) =>
    (app.sendRequest as (name: string, event: string) => Promise<unknown>)('changed', 'articles'),
  acceptSyncJoin: () => Promise.resolve(),
};

/** Builds `revision`, which must be release 2.0 or have the interface of this checkout. */
export async function getCommitBuild(revision: string): Promise<Build> {
  const commit = execFileSync('git', ['rev-parse', '--verify', `${revision}^{commit}`], {
    cwd: PROJECT_ROOT,
    encoding: 'utf8',
  }).trim();
  return {
    ...CURRENT_BUILD,
    ...(commit === RELEASE_COMMITS['2.0'] && RELEASE_2_INTERFACE),
    directory: await buildCommit(commit),
    schemaId: commit.slice(0, 12),
  };
}
