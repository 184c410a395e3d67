import type { Page } from 'playwright-core';
import { formatCount } from './measurement';
import { clickWhenEnabled, waitForElement } from './timing';

// Each job runs from the user's first action until the page confirms it. The texts are common to
// all builds since release 2.0.

export async function restoreBackupInPage(page: Page, path: string): Promise<void> {
  await page.getByLabel('Backup file').setInputFiles(path);
  await clickWhenEnabled(page, 'Restore');
  await waitForElement(page, 'main', 'is restored');
}

export async function backUpInPage(page: Page): Promise<void> {
  await clickWhenEnabled(page, 'Back up now');
  await waitForElement(page, '[role=status]', 'tocsin-backup');
}

export async function importInPage(page: Page, path: string, entryCount: number): Promise<void> {
  await page.locator('input[type=file]').setInputFiles(path);
  await clickWhenEnabled(page, `Import ${formatCount(entryCount)} papers`);
  await waitForElement(page, 'main', 'added to your library');
}

/** Exports the list that `page` shows, which has `articleCount` articles. */
export async function exportInPage(page: Page, articleCount: number): Promise<void> {
  await clickWhenEnabled(page, 'Export or share');
  await clickWhenEnabled(page, 'Download');
  await waitForElement(page, 'body', `Exported ${formatCount(articleCount)} references`);
}
