import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { median, sum } from 'es-toolkit';
import type * as marks from '@/lib/db/marks';
import { Tocsin } from '@/tests/browser/support/tocsin';
import { startWebdavServer } from '@/tests/browser/support/webdav-server';
import { CURRENT_BUILD, type Build } from './builds';
import type * as StoredRows from './library/stored-rows';
import { checkMaximum, measureDurationMs, reportValue, type Measurement } from './measurement';
import { JOB_TIMEOUT_MS, stopIdleWorker, waitUntilIndexed } from './timing';

/** Number of timed incremental syncs in each direction. Every second one starts cold. */
const SYNC_COUNT = 13;
/** Number of new marks transferred by each sync. */
const MARKS_PER_SYNC = 10;

type Direction = 'Sending' | 'Receiving';
/** The figures of incremental syncs are measured only for this checkout's build. */
export type SyncSamples = Record<
  'uploadMs' | 'joinMs' | 'remoteBytes' | `${'median' | 'max'}${Direction}${'Ms' | 'Bytes'}`,
  number
>;

/**
 * Measures sync through rclone on loopback, from a profile with the database in
 * `indexedDbDirectory` to an empty one.
 */
export async function measureSync(build: Build, indexedDbDirectory: string): Promise<SyncSamples> {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await startWebdavServer(), ({ close }) => close());
  const serverUrl = new URL(server.account.address);
  const proxy = stack.adopt(await startByteCountingProxy(serverUrl), ({ close }) => close());
  const options = { extensionDirectory: build.directory, prompts: 'accept' } as const;
  const sender = stack.use(await Tocsin.launch({ ...options, indexedDbDirectory }));
  const receiver = stack.use(await Tocsin.launch(options));

  async function measureConnectionMs(app: Tocsin): Promise<number> {
    await app.grantPermissions({ origins: ['http://127.0.0.1/*'] });
    for (const device of [sender, receiver]) await device.waitUntilIdle(JOB_TIMEOUT_MS);
    return measureDurationMs(async () => {
      await app.sendRequest('connectWebdav', { ...server.account, address: proxy.url });
      await app.sendRequest('syncNow');
      await build.acceptSyncJoin(app);
      await app.sendRequest('syncNow');
    });
  }
  async function measureExchange(app: Tocsin, isColdStart: boolean): Promise<Exchange> {
    await (isColdStart ? stopIdleWorker(app) : app.waitUntilIdle(JOB_TIMEOUT_MS));
    const initialByteCount = proxy.getByteCount();
    const durationMs = await measureDurationMs(() => app.sendRequest('syncNow'));
    const byteCount = proxy.getByteCount() - initialByteCount;
    await app.waitUntilIdle(JOB_TIMEOUT_MS);
    return { durationMs, byteCount };
  }

  const uploadMs = await measureConnectionMs(sender);
  const joinMs = await measureConnectionMs(receiver);
  const remoteBytes = sum(Object.values(server.getFileSizes()));
  const [uploads, downloads]: Exchange[][] = [[], []];
  if (build === CURRENT_BUILD) {
    await waitUntilIndexed(receiver);
    await sender.sendRequest('syncNow');
    for (let iteration = 0; iteration < SYNC_COUNT; iteration++) {
      await addMarks(sender, iteration);
      uploads.push(await measureExchange(sender, iteration % 2 === 0));
      downloads.push(await measureExchange(receiver, iteration % 2 === 0));
    }
  }
  for (const tableName of ['articles', 'marks']) {
    if ((await countRows(receiver, tableName)) !== (await countRows(sender, tableName)))
      throw new Error(`The two devices have different row counts in ${tableName} after syncing.`);
  }
  return {
    ...{ uploadMs, joinMs, remoteBytes },
    ...summarizeExchanges('Sending', uploads),
    ...summarizeExchanges('Receiving', downloads),
  } as SyncSamples;
}

interface Exchange {
  durationMs: number;
  byteCount: number;
}

function summarizeExchanges(direction: Direction, exchanges: Exchange[]): Partial<SyncSamples> {
  const durationsMs = exchanges.map(({ durationMs }) => durationMs);
  const byteCounts = exchanges.map(({ byteCount }) => byteCount);
  return {
    [`median${direction}Ms`]: median(durationsMs),
    [`max${direction}Ms`]: Math.max(...durationsMs),
    [`median${direction}Bytes`]: median(byteCounts),
    [`max${direction}Bytes`]: Math.max(...byteCounts),
  };
}

export function reportSync(samples: SyncSamples): Measurement[] {
  return [
    reportValue('Files on the remote (MB)', samples.remoteBytes / 1e6),
    ...(['Sending', 'Receiving'] as const).flatMap((direction) => {
      const label = `${direction} ${MARKS_PER_SYNC} marks`;
      return [
        checkMaximum(`${label}: median (ms)`, samples[`median${direction}Ms`], 1000),
        reportValue(`${label}: slowest (ms)`, samples[`max${direction}Ms`]),
        checkMaximum(`${label}: median (kB)`, samples[`median${direction}Bytes`] / 1000, 50),
        reportValue(`${label}: largest (kB)`, samples[`max${direction}Bytes`] / 1000),
      ];
    }),
  ];
}

const countRows = (app: Tocsin, tableName: string): Promise<number> =>
  app.runInExtension(
    '@/scripts/bench/library/stored-rows',
    (store: typeof StoredRows, tableName) => store.countRows(tableName),
    tableName,
  );

/** Marks `MARKS_PER_SYNC` articles with even IDs, which the backup leaves unmarked. */
function addMarks(app: Tocsin, iteration: number): Promise<void> {
  const ids = Array.from(
    { length: MARKS_PER_SYNC },
    (_, index) => 2 * (iteration * MARKS_PER_SYNC + index + 1),
  );
  const mark = { topicId: 'main', verdict: 'boring', markedAt: Date.now(), how: 'single' } as const;
  return app.runInExtension(
    '@/lib/db/marks',
    (store: typeof marks, markRows) => store.putMarks(markRows),
    ids.map((articleId) => ({ ...mark, articleId })),
  );
}

/**
 * Starts a TCP proxy to the given URL that counts the bytes in both directions, including HTTP
 * headers.
 */
async function startByteCountingProxy({
  hostname,
  port,
}: URL): Promise<{ url: string; getByteCount: () => number; close: () => void }> {
  let byteCount = 0;
  const proxyServer = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: hostname, port: Number(port), noDelay: true });
    pipeline(client, upstream, client, () => undefined);
    for (const socket of [client, upstream])
      socket.on('data', ({ length }) => (byteCount += length));
  });
  await once(proxyServer.listen(0, hostname), 'listening');
  const url = `http://${hostname}:${(proxyServer.address() as AddressInfo).port}`;
  return { url, getByteCount: () => byteCount, close: () => proxyServer.close() };
}
