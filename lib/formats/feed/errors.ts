export type FeedFormatReason =
  | 'empty'
  | 'web-page'
  | 'challenge'
  | 'error-reply'
  | 'truncated'
  | 'over-limit'
  | 'malformed'
  | 'not-a-feed';

/** A text that cannot be read as a feed. `message` is user-facing and names the cause. */
export class FeedFormatError extends Error {
  override readonly name = 'FeedFormatError';

  constructor(
    readonly reason: FeedFormatReason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
