import type { ReactNode } from 'react';
import { openDatabase } from '@/lib/db/connection';
import { setUpgradeListener } from '@/lib/db/upgrade/progress';
import { Progress } from '@/lib/ui/kit/states';
import { getBuildId, VERIFIED_BUILD_KEY } from '../build-id';
import { verifyBuild } from './build-check';
import styles from './first-start.module.css';

/**
 * Checks the worker's build and opens the database, with progress if it needs an upgrade. The worker
 * has requested the database before it responds, so closing the page cannot abort the schema change.
 */
export async function runFirstStart(render: (screen: ReactNode) => void): Promise<void> {
  render(
    <main className={styles.screen}>
      <Progress label="Starting…" />
    </main>,
  );
  await verifyBuild();
  setUpgradeListener((fraction) => render(<UpgradeProgress fraction={fraction} />));
  await openDatabase();
  localStorage.setItem(VERIFIED_BUILD_KEY, getBuildId());
}

function UpgradeProgress({ fraction }: { fraction: number }): ReactNode {
  return (
    <main className={styles.screen}>
      <h1>Updating your library</h1>
      <Progress label={`${Math.floor(100 * fraction)}% done`} done={fraction} />
      <p>You can close this. The update continues.</p>
    </main>
  );
}
