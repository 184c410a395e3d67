import { PENDING_UPGRADE_KEY } from '@/lib/db/upgrade/pending-upgrade';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { CURRENT_BUILD } from './builds';
import { ensureSourceSnapshot, launchSnapshot } from './library/profiles';
import { reportValue, type Measurement } from './measurement';
import { OPTIONS } from './options';
import { JOB_TIMEOUT_MS } from './timing';

/** Starts the browser on a database of release 2.0, and opens the popup at once. */
export async function runBenchmark(): Promise<Measurement[]> {
  const { upgradeSize: articleCount, seed } = OPTIONS;
  const snapshotDirectory = await ensureSourceSnapshot({ articleCount, seed });
  const app = await launchSnapshot(snapshotDirectory, CURRENT_BUILD);
  try {
    const [upgradedAt, { paintMs, listedAt }] = await Promise.all([
      waitUntilUpgraded(app),
      measurePopup(app),
    ]);
    const startedAt = await app.context.serviceWorkers()[0].evaluate(() => performance.timeOrigin);
    const size = `${articleCount.toLocaleString('en')} articles`;
    return [
      reportValue(`Upgrade: the popup paints after it opens, ${size} (ms)`, paintMs),
      reportValue(
        `Upgrade: complete after the worker starts, ${size} (ms)`,
        upgradedAt - startedAt,
      ),
      reportValue(
        `Upgrade: the list shows after the worker starts, ${size} (ms)`,
        listedAt - startedAt,
      ),
    ];
  } finally {
    await app.close();
  }
}

async function measurePopup(app: Tocsin): Promise<{ paintMs: number; listedAt: number }> {
  const popup = await app.openPopupPage();
  await popup.locator('li[data-article]').first().waitFor({ timeout: JOB_TIMEOUT_MS });
  const listedAt = Date.now();
  const paintMs = await popup.evaluate(
    () => performance.getEntriesByName('first-contentful-paint')[0].startTime,
  );
  return { paintMs, listedAt };
}

/** Returns the time of completion. Uses IndexedDB directly, so that it runs no batch itself. */
function waitUntilUpgraded(app: Tocsin): Promise<number> {
  return app.evaluate(async (key) => {
    for (;;) {
      const openRequest = indexedDB.open('tocsin');
      await new Promise((resolve) => (openRequest.onsuccess = resolve));
      const store = openRequest.result.transaction('local').objectStore('local');
      const countRequest = store.count(key);
      await new Promise((resolve) => (countRequest.onsuccess = resolve));
      openRequest.result.close();
      if (openRequest.result.version >= 30 && countRequest.result === 0) return Date.now();
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }, PENDING_UPGRADE_KEY);
}
