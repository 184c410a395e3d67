import { isStorageFullError } from '@/lib/db/storage-errors';
import type { FeedError } from '@/lib/model/feed-state';
import { PublisherError } from '@/lib/sources/publisher/publisher-error';
import { UnknownFeedError } from '@/lib/sources/source';
import { SourceError } from '@/lib/sources/source-error';

export const NO_PERMISSION_ERROR: FeedError = {
  message: 'Tocsin does not have your permission to contact this service.',
  cause: 'permission',
};

export function toFeedError(error: unknown): FeedError {
  if (error instanceof PublisherError) {
    const { message, reason, url } = error;
    if (url) return { message, reason, url, cause: 'permission' };
    return { message, reason, cause: reason === 'unreachable' ? 'offline' : 'other' };
  }
  if (error instanceof SourceError) {
    return { message: error.message, cause: error.kind === 'unreachable' ? 'offline' : 'other' };
  }
  if (error instanceof UnknownFeedError) return { message: error.message, cause: 'other' };
  const message = isStorageFullError(error)
    ? 'New articles could not be saved, because the disk is full.'
    : `New articles could not be saved (${String(error)}).`;
  return { message, cause: 'other' };
}
