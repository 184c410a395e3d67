import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createFakeServer } from '@/tests/browser/support/fake-server';
import { getReleaseBuild } from '@/tests/browser/support/release-builds';
import { Tocsin } from '@/tests/browser/support/tocsin';
import { computeFileDigest, CURRENT_BUILD, type Build } from '../builds';
import { JOB_TIMEOUT_MS, waitUntilIndexed } from '../timing';
import { INDEXED_DIRECTORY, SOURCE_DIRECTORY, toLibraryName } from './cache';
import { listJournals, type FollowedJournal } from './generate-records';
import { generateLibraryRows, type LibrarySpec } from './generate-rows';
import type * as Writer from './stored-rows';

const WRITER_MODULE = '@/scripts/bench/library/stored-rows';

interface SnapshotMetadata {
  journals: FollowedJournal[];
  /** The digest of the build that last indexed the snapshot. */
  buildDigest?: string;
}

const readMetadata = (snapshotDirectory: string): SnapshotMetadata =>
  JSON.parse(readFileSync(join(snapshotDirectory, 'metadata.json'), 'utf8')) as SnapshotMetadata;

/**
 * Launches `build` on a disposable copy of the library `spec`, with every index built, and waits
 * until the worker is idle.
 */
export async function openLibrary(spec: LibrarySpec, build = CURRENT_BUILD): Promise<Tocsin> {
  const app = await launchSnapshot(await ensureIndexedSnapshot(spec, build), build);
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
  return app;
}

/** Launches `build` on a copy of the database in `snapshotDirectory`. */
export function launchSnapshot(snapshotDirectory: string, build: Build): Promise<Tocsin> {
  const fakeServer = createFakeServer();
  for (const { issns, ...journal } of readMetadata(snapshotDirectory).journals)
    fakeServer.pubmed.addJournal({ ...journal, printIssn: issns[0] });
  return Tocsin.launch({
    fakeServer,
    extensionDirectory: build.directory,
    indexedDbDirectory: join(snapshotDirectory, 'IndexedDB'),
  });
}

/** Returns the directory of the library `spec` in format 2, and generates it on first use. */
export async function ensureSourceSnapshot(spec: LibrarySpec): Promise<string> {
  const directory = join(SOURCE_DIRECTORY, toLibraryName(spec));
  if (existsSync(directory)) return directory;
  console.error(`Generating ${directory}`);
  const app = await Tocsin.launch({ extensionDirectory: await getReleaseBuild('2.0') });
  await app.waitUntilIdle();
  await app.killWorker();
  for (const tableRows of generateLibraryRows(spec)) {
    await app.runInExtension(
      WRITER_MODULE,
      (writer: typeof Writer, json) => writer.writeRows(json),
      JSON.stringify(tableRows),
    );
  }
  await app.runInExtension(WRITER_MODULE, (writer: typeof Writer) => writer.clearDerivedTables());
  await saveSnapshot(app, directory, { journals: listJournals() });
  return directory;
}

/**
 * Returns the directory of the library `spec` as `build` has indexed it. Starts from the snapshot
 * of an earlier build with the same schema, if there is one, as an update does.
 */
async function ensureIndexedSnapshot(spec: LibrarySpec, build: Build): Promise<string> {
  const directory = join(INDEXED_DIRECTORY, `${toLibraryName(spec)}-${build.schemaId}`);
  const buildDigest = computeFileDigest(build.directory, ['background.js']);
  const startDirectory = existsSync(directory) ? directory : await ensureSourceSnapshot(spec);
  const metadata = readMetadata(startDirectory);
  if (metadata.buildDigest === buildDigest) return directory;
  console.error(`Indexing ${directory}`);
  const app = await launchSnapshot(startDirectory, build);
  await app.sendRequest('refreshInboxes');
  await build.notifyArticleChange(app);
  await waitUntilIndexed(app);
  await saveSnapshot(app, directory, { ...metadata, buildDigest });
  return directory;
}

/** Closes `app` and replaces `directory` with its database. */
async function saveSnapshot(
  app: Tocsin,
  directory: string,
  metadata: SnapshotMetadata,
): Promise<void> {
  await app.context.close();
  // Renaming is atomic, so an interrupted run leaves no partial snapshot.
  mkdirSync(dirname(directory), { recursive: true });
  const partialDirectory = mkdtempSync(`${directory}-partial-`);
  cpSync(app.profile.indexedDbDirectory, join(partialDirectory, 'IndexedDB'), { recursive: true });
  writeFileSync(join(partialDirectory, 'metadata.json'), JSON.stringify(metadata));
  rmSync(directory, { recursive: true, force: true });
  renameSync(partialDirectory, directory);
  await app.close();
}
