import { expect, test } from 'vitest';
import { listDeviceConsents } from '@/lib/features/device-consents/ui/consents';
import { createArxivFeed } from '@/tests/support/feeds';

test('lists arXiv, each publisher’s host once, and the consent for an arXiv author', () => {
  const publisherFeeds = ['https://press.example/a', 'https://press.example/b'].map((url) => ({
    kind: 'publisher',
    url,
  }));
  const consents = listDeviceConsents([
    ...publisherFeeds,
    createArxivFeed('Ona Tarwick', 'author'),
  ]);
  expect(consents.slice(0, 3).map(({ name }) => name)).toEqual([
    'Access to arXiv',
    'Access to press.example',
    'Followed authors',
  ]);
});
