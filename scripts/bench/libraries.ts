import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { range } from 'es-toolkit';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { CHROME_BUILD_DIRECTORY } from '../launch/project';
import { CURRENT_BUILD } from './builds';
import type * as UserData from './library/add-user-data';
import { openLibrary } from './library/profiles';
import { checkMaximum, formatCount, reportValue, type Measurement } from './measurement';
import { OPTIONS } from './options';
import { JOB_TIMEOUT_MS, waitUntilIndexed } from './timing';

export const LIBRARY_SIZES = OPTIONS.sizes;

/**
 * The baseline page for popup opening time. It is added next to `popup.html` in the benchmark's
 * copy of the build.
 */
export const EMPTY_POPUP_PATH = 'empty.html';

export interface BenchLibrary {
  app: Tocsin;
  ids: number[];
}

const librariesBySize = new Map<number, BenchLibrary>();
let extensionDirectory: string | undefined;

/**
 * Returns the production build in Chromium with a library of `articleCount` articles. All areas
 * share the instance, so callers must close the pages they open.
 */
export async function getBenchLibrary(articleCount: number): Promise<BenchLibrary> {
  const cachedLibrary = librariesBySize.get(articleCount);
  if (cachedLibrary) return cachedLibrary;
  extensionDirectory ??= await buildWithEmptyPopup();
  const { seed } = OPTIONS;
  const build = { ...CURRENT_BUILD, directory: extensionDirectory };
  const app = await openLibrary({ articleCount, seed }, build);
  const library = {
    app,
    ids: range(1, articleCount + 1),
  };
  librariesBySize.set(articleCount, library);
  await app.runInExtension(
    '@/scripts/bench/library/add-user-data',
    (userData: typeof UserData, articleCount) => userData.addUserData(articleCount),
    articleCount,
  );
  await app.sendRequest('notifyChange');
  await waitUntilIndexed(app);
  return library;
}

/** One timed action on a library. */
export interface Step {
  name: string;
  limitMs?: number;
  /** Returns the duration in milliseconds. */
  measure: (library: BenchLibrary) => Promise<number>;
}

/**
 * Runs those of `steps` that `--steps` selects at each library size. A step that fails yields NaN
 * and sets the exit code.
 */
export async function* measureAtEachSize(steps: Step[]): AsyncGenerator<Measurement> {
  for (const articleCount of LIBRARY_SIZES) {
    const library = await getBenchLibrary(articleCount);
    for (const { name, limitMs, measure } of steps) {
      if (!OPTIONS.stepPattern.test(name)) continue;
      const label = `${name}, ${formatCount(articleCount)} (ms)`;
      await library.app.waitUntilIdle(JOB_TIMEOUT_MS);
      const durationMs = await measure(library).catch((error: unknown) => {
        console.error(label, error);
        process.exitCode = 1;
        return NaN;
      });
      yield limitMs ? checkMaximum(label, durationMs, limitMs) : reportValue(label, durationMs);
    }
  }
}

export async function closeLibraries(): Promise<void> {
  for (const { app } of librariesBySize.values()) await app.close();
  librariesBySize.clear();
  if (extensionDirectory) rmSync(extensionDirectory, { recursive: true });
  extensionDirectory = undefined;
}

async function buildWithEmptyPopup(): Promise<string> {
  const outDir = mkdtempSync(join(tmpdir(), 'tocsin-bench-'));
  cpSync(CHROME_BUILD_DIRECTORY, outDir, { recursive: true });
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: {
      outDir,
      emptyOutDir: false,
      rolldownOptions: {
        input: join(import.meta.dirname, 'empty-popup.tsx'),
        output: { entryFileNames: 'empty.js' },
      },
    },
  });
  writeFileSync(
    join(outDir, EMPTY_POPUP_PATH),
    `<!doctype html><body style="width:780px;height:580px;margin:0"><div id="root"></div>
     <script type="module" src="empty.js"></script>`,
  );
  return outDir;
}
