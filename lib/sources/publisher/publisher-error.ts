import { attempt } from 'es-toolkit';
import { validateDocument } from '@/lib/formats/feed/document';
import { FeedFormatError } from '@/lib/formats/feed/errors';
import type { PublisherFailureReason } from '@/lib/model/feed-state';
import { classifyStatus, getRetryAfterMs } from '../http';
import { SourceError, type FailureKind } from '../source-error';

interface PublisherErrorOptions extends ErrorOptions {
  kind?: FailureKind;
  status?: number;
  retryAfterMs?: number;
  url?: string;
}

/** `message` never includes the path or query of an address, which may contain a secret token. */
export class PublisherError extends SourceError {
  /** The address whose host lacks the user's permission, if that is the cause. */
  readonly url?: string;

  constructor(
    readonly reason: PublisherFailureReason,
    message: string,
    { kind = 'refused', status, url, ...options }: PublisherErrorOptions = {},
  ) {
    super(message, kind, status, options);
    this.url = url;
  }
}

export function createChallengeError(status?: number): PublisherError {
  return new PublisherError(
    'challenge',
    'The publisher’s site blocks feed readers or asks for a browser check, which Tocsin cannot pass. If this lasts, add the journal by its name or ISSN instead.',
    { status },
  );
}

export function createUnreachableError(cause?: unknown): PublisherError {
  return new PublisherError(
    'unreachable',
    'The publisher’s site could not be reached over HTTPS. If other sites work, look on the journal’s website for a new feed address.',
    { kind: 'unreachable', cause },
  );
}

/** Returns the error for the unsuccessful `response`, whose body is `text`. */
export function createStatusError(response: Response, text: string): PublisherError {
  const { status, headers } = response;
  if (status === 404 || status === 410) {
    const message = `Nothing is at this address (error ${status}). Look on the journal’s website for its current feed.`;
    return new PublisherError('gone', message, { status });
  }
  if (headers.get('cf-mitigated') === 'challenge' || isChallengePage(text))
    return createChallengeError(status);
  const [description, kind] = classifyStatus(status);
  const advice =
    kind === 'refused'
      ? 'It may need a sign-in or block feed readers. Add the journal by its name or ISSN instead.'
      : 'Try again later.';
  return new PublisherError('status', `The publisher’s site ${description}. ${advice}`, {
    kind,
    status,
    retryAfterMs: getRetryAfterMs(response),
  });
}

function isChallengePage(text: string): boolean {
  const [error] = attempt(() => validateDocument(text, []));
  return error instanceof FeedFormatError && error.reason === 'challenge';
}
