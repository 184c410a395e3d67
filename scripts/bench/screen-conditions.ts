import type { Page } from 'playwright-core';
import { waitForElement } from './timing';

// The end events of the screens that several areas time.

export const ROW_SELECTOR = 'li[data-article] button';

export const waitForRows = (page: Page): Promise<void> => waitForElement(page, ROW_SELECTOR);

export const waitForInsights = (page: Page): Promise<void> =>
  waitForElement(page, 'h2', 'Reading saved');

export const waitForMap = (page: Page): Promise<void> => waitForElement(page, '[role=gridcell]');
