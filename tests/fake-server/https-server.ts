import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { HOSTS, type FakeServer } from './fake-server';
import { PUBLISHER_DOMAINS } from './publishers';

export interface HttpsServerHandle {
  port: number;
  /** Flags that route Chromium's requests to the fake server and block all other hosts. */
  chromiumFlags: string[];
  close: () => void;
}

/** Serves `fakeServer` over HTTPS on a free loopback port. */
export async function startHttpsServer(fakeServer: FakeServer): Promise<HttpsServerHandle> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'fake-server' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  const server = createServer({ key, cert }, (incomingMessage, serverResponse) => {
    relayRequest(fakeServer, incomingMessage, serverResponse).catch(() => serverResponse.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const hosts = [...HOSTS, ...PUBLISHER_DOMAINS.map((domain) => `*.${domain}`)];
  const rules = [...hosts.map((host) => `MAP ${host} 127.0.0.1:${port}`), 'MAP * ~NOTFOUND'];
  const publicKey = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });
  return {
    port,
    chromiumFlags: [
      `--host-resolver-rules=${rules.join(', ')}, EXCLUDE 127.0.0.1`,
      `--ignore-certificate-errors-spki-list=${createHash('sha256').update(publicKey).digest('base64')}`,
      '--no-proxy-server',
      '--disable-quic',
    ],
    close: () => server.close().closeAllConnections(),
  };
}

async function relayRequest(
  fakeServer: FakeServer,
  incomingMessage: IncomingMessage,
  serverResponse: ServerResponse,
): Promise<void> {
  const disconnectController = new AbortController();
  serverResponse.on('close', () => disconnectController.abort());
  const response = await fakeServer.fetch(
    `https://${incomingMessage.headers.host}${incomingMessage.url}`,
    {
      method: incomingMessage.method,
      headers: incomingMessage.headers as Record<string, string>,
      body: (await text(incomingMessage)) || undefined,
      signal: disconnectController.signal,
    },
  );
  serverResponse.writeHead(response.status, Object.fromEntries(response.headers));
  serverResponse.end(await response.text());
}
