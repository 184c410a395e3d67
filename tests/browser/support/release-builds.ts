import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PROJECT_ROOT } from '@/scripts/launch/project';
import { extractZip } from './packages';

export const RELEASE_COMMITS = {
  '1.0': '662f5eff00616b47154529c3f1a5540244acbed4',
  '2.0': '843bb7a4704a883c136ac5b913ae55895f7c7257',
};

export type Release = keyof typeof RELEASE_COMMITS;

const CACHE_DIRECTORY = join(PROJECT_ROOT, '.output/release-builds');

export const getReleaseBuild = (release: Release): Promise<string> =>
  buildCommit(RELEASE_COMMITS[release]);

/**
 * Returns the directory of the unpacked Chrome build of the full hash `commit`. On first use, builds
 * it from git history with that commit's own lockfile.
 */
export async function buildCommit(commit: string): Promise<string> {
  const buildDirectory = join(CACHE_DIRECTORY, commit);
  if (existsSync(buildDirectory)) return buildDirectory;
  await ensureCommit(commit);
  const checkoutDirectory = mkdtempSync(join(tmpdir(), 'tocsin-release-'));
  try {
    const archivePath = join(checkoutDirectory, 'source.zip');
    await runProgram('git', ['archive', '-0', `--output=${archivePath}`, commit]);
    extractZip(archivePath, checkoutDirectory);
    const installArgs = [
      'ci',
      '--include=dev',
      '--ignore-scripts',
      '--prefer-offline',
      '--no-audit',
    ];
    await runProgram('npm', installArgs, checkoutDirectory);
    await runProgram('npm', ['run', 'build'], checkoutDirectory);
    // Renaming is atomic, so an interrupted run leaves no partial build in the cache.
    mkdirSync(CACHE_DIRECTORY, { recursive: true });
    const partialDirectory = mkdtempSync(`${buildDirectory}-partial-`);
    cpSync(join(checkoutDirectory, '.output/chrome-mv3'), partialDirectory, { recursive: true });
    renameSync(partialDirectory, buildDirectory);
  } finally {
    await rm(checkoutDirectory, { recursive: true, force: true });
  }
  return buildDirectory;
}

/** Fetches `commit` from `origin` if the repository lacks it, as a shallow clone does. */
async function ensureCommit(commit: string): Promise<void> {
  await runProgram('git', ['cat-file', '-e', commit])
    .catch(() => runProgram('git', ['fetch', '--quiet', 'origin', commit]))
    .catch((cause: unknown) => {
      throw new Error(
        `The upgrade test builds commit ${commit}, which this checkout lacks and could not fetch. Run \`git fetch --unshallow\`, or use a full clone.`,
        { cause },
      );
    });
}

/** Sets `NODE_ENV` to `production` to override the test runner's value. */
async function runProgram(program: string, args: string[], cwd = PROJECT_ROOT): Promise<void> {
  await promisify(execFile)(program, args, {
    cwd,
    env: { ...process.env, NODE_ENV: 'production' },
  });
}
