import type { Page } from 'playwright-core';
import { Tocsin } from '@/tests/browser/support/tocsin';
import { CURRENT_BUILD, type Build } from './builds';
import { compareBuilds, reportSpeedup, type Comparison } from './comparison';
import type * as Floor from './floor';
import { ensureBackupFile, ensureBibtexFile } from './library/files';
import { checkMaximum, formatCount, reportValue, type Measurement } from './measurement';
import { scaleLibrary } from './options';
import { exportInPage, importInPage, restoreBackupInPage } from './page-jobs';
import { waitForRows } from './screen-conditions';
import { measureSync, reportSync } from './sync';
import {
  JOB_TIMEOUT_MS,
  stopIdleWorker,
  timePageJob,
  waitForElement,
  waitUntilIndexed,
} from './timing';

const IMPORTED_LIBRARY = scaleLibrary(20_000);
const RESTORED_LIBRARY = scaleLibrary(50_000);
/** Target for the longest main-thread task, in milliseconds. */
const MAX_LONG_TASK_MS = 250;
/** An import or restore within this multiple of the floor meets its target at any speed-up. */
const MAX_FLOOR_RATIO = 1.3;
const UNMEASURED_FLOOR = { readMs: NaN, writeMs: NaN, indexedWriteMs: NaN };

/** Measures the jobs that write or read a whole library, against the baseline and the floor. */
export async function* runBenchmark(): AsyncGenerator<Measurement> {
  const imports = await compareBuilds(measureImport);
  const importLabel = `Import of ${formatCount(IMPORTED_LIBRARY.articleCount)}`;
  yield* reportWriteJob(importLabel, imports, 'importMs');
  yield checkPause(importLabel, imports.current.importPauseMs);

  const jobs = await compareBuilds(measureRestoredLibrary);
  const { current } = jobs;
  const size = formatCount(RESTORED_LIBRARY.articleCount);
  yield* reportWriteJob(`Restore of ${size}`, jobs, 'restoreMs');
  yield checkPause(`Restore of ${size}`, current.restorePauseMs);

  const exportLabel = `First export of ${size}`;
  yield* reportSpeedup(exportLabel, jobs, 'exportMs', 5);
  yield* reportFloor(exportLabel, 'bare read', current.exportMs, current.readMs);
  yield checkPause(exportLabel, current.exportPauseMs);

  const joinLabel = `A second computer joins, ${size}`;
  yield* reportSpeedup(joinLabel, jobs, 'joinMs', 2);
  yield* reportWriteFloors(joinLabel, current.joinMs, current);
  yield* reportSpeedup(`First upload of ${size}`, jobs, 'uploadMs');
  yield* reportSync(current);
}

async function measureImport(build: Build) {
  const path = ensureBibtexFile(IMPORTED_LIBRARY);
  await using app = await Tocsin.launch({ extensionDirectory: build.directory });
  const { durationMs, longestTaskMs } = await timeJob(app, 'import', (page) =>
    importInPage(page, path, IMPORTED_LIBRARY.articleCount),
  );
  return {
    importMs: durationMs,
    importPauseMs: longestTaskMs,
    ...(await measureFloor(app, build)),
  };
}

/** Restores a backup, and then syncs one copy of the resulting database and exports another. */
async function measureRestoredLibrary(build: Build) {
  const path = ensureBackupFile(RESTORED_LIBRARY);
  await using restoredApp = await Tocsin.launch({ extensionDirectory: build.directory });
  const restore = await timeJob(restoredApp, 'backup', (page) => restoreBackupInPage(page, path));
  await waitUntilIndexed(restoredApp);
  await restoredApp.context.close();
  const { indexedDbDirectory } = restoredApp.profile;
  const sync = await measureSync(build, indexedDbDirectory);

  await using app = await Tocsin.launch({
    extensionDirectory: build.directory,
    indexedDbDirectory,
  });
  const firstExport = await timeJob(
    app,
    build.importedRoute,
    (page) => exportInPage(page, RESTORED_LIBRARY.articleCount),
    waitForRows,
  );
  return {
    restoreMs: restore.durationMs,
    restorePauseMs: restore.longestTaskMs,
    exportMs: firstExport.durationMs,
    exportPauseMs: firstExport.longestTaskMs,
    ...sync,
    ...(await measureFloor(app, build)),
  };
}

/** Times `job` on the screen at `route`, once that has loaded and the worker is idle. */
async function timeJob(
  app: Tocsin,
  route: string,
  job: (page: Page) => Promise<void>,
  waitUntilLoaded = (page: Page): Promise<void> => waitForElement(page, 'input[type=file]'),
): ReturnType<typeof timePageJob> {
  await using page = await app.openPage(route);
  await waitUntilLoaded(page);
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
  return await timePageJob(page, () => job(page));
}

/** The floor is independent of the build, so the baseline skips it. */
async function measureFloor(app: Tocsin, build: Build): Promise<Floor.FloorTimings> {
  if (build !== CURRENT_BUILD) return UNMEASURED_FLOOR;
  await stopIdleWorker(app);
  return app.runInExtension('@/scripts/bench/floor', (floor: typeof Floor) => floor.measureFloor());
}

function reportWriteJob<Name extends string>(
  label: string,
  comparison: Comparison<Name | keyof Floor.FloorTimings>,
  name: Name,
): Measurement[] {
  const { current } = comparison;
  const isNearFloor = current[name] <= MAX_FLOOR_RATIO * current.writeMs;
  return [
    ...reportSpeedup(label, comparison, name, 2).map((row) =>
      row.holds || !isNearFloor ? row : { ...row, target: 'floor', holds: true },
    ),
    ...reportWriteFloors(label, current[name], current),
  ];
}

function reportWriteFloors(label: string, jobMs: number, floor: Floor.FloorTimings): Measurement[] {
  return [
    ...reportFloor(label, 'bare write', jobMs, floor.writeMs),
    ...reportFloor(label, 'write with identity indexes', jobMs, floor.indexedWriteMs),
  ];
}

function reportFloor(label: string, kind: string, jobMs: number, floorMs: number): Measurement[] {
  return [
    reportValue(`${label}: floor, ${kind} (ms)`, floorMs),
    reportValue(`${label} ÷ ${kind} (×)`, jobMs / floorMs),
  ];
}

const checkPause = (label: string, longestTaskMs: number): Measurement =>
  checkMaximum(`${label}: longest pause of the page (ms)`, longestTaskMs, MAX_LONG_TASK_MS);
