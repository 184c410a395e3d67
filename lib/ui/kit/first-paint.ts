import { once } from 'es-toolkit';
import { isPopup } from './routes';

/** Bounds the wait in a hidden page, which paints no frames. */
const PAINT_TIMEOUT_MS = 300;

/**
 * Resolves once the popup has painted the render that first calls it. Loading anything earlier
 * would delay that frame. The full page does not wait, because its screens are loaded lazily.
 */
export const waitForFirstPaint = once(
  () =>
    new Promise<void>((resolve) => {
      if (!isPopup()) return resolve();
      requestAnimationFrame(() => setTimeout(resolve));
      setTimeout(resolve, PAINT_TIMEOUT_MS);
    }),
);
