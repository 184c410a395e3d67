import { delay } from 'es-toolkit';
import { browser, type Browser } from 'wxt/browser';
import { getPublisherPermission } from '@/lib/sources/origins';
import type { HostAccess, Redirect } from '@/lib/sources/publisher/request';
import { isPublisherHostAllowed } from '@/lib/worker/publisher-hosts';

/** Timeout for the `webRequest` event, which may arrive after `fetch` has resolved. */
const EVENT_TIMEOUT_MS = 3000;

export const browserHostAccess: HostAccess = { isAllowed: isPublisherHostAllowed, observeRedirect };

/** Listens only during `sendRequest`, and ignores every request but the extension's own for `url`. */
async function observeRedirect(
  url: string,
  sendRequest: () => Promise<unknown>,
): Promise<Redirect | undefined> {
  const { promise: redirect, resolve } = Promise.withResolvers<Redirect | undefined>();
  function handleHeaders(details: Browser.webRequest.OnHeadersReceivedDetails): undefined {
    if (details.url !== url) return;
    const header = details.responseHeaders?.find(({ name }) => name.toLowerCase() === 'location');
    resolve(header?.value ? { status: details.statusCode, location: header.value } : undefined);
  }
  const { onHeadersReceived } = browser.webRequest;
  onHeadersReceived.addListener(
    handleHeaders,
    { urls: getPublisherPermission(url).origins, types: ['xmlhttprequest'], tabId: -1 },
    ['responseHeaders'],
  );
  try {
    // A listener is registered asynchronously, but before any later API call is answered.
    await browser.runtime.getPlatformInfo();
    await sendRequest();
    return await Promise.race([redirect, delay(EVENT_TIMEOUT_MS).then(() => undefined)]);
  } finally {
    onHeadersReceived.removeListener(handleHeaders);
  }
}
