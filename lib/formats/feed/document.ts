import { stripMarkup } from '@/lib/model/markup';
import { FeedFormatError } from './errors';
import { MAX_FEED_BYTES } from './limits';
import { findRootElement } from './root-element';
import { scanElements, type ScannedDocument } from './scan-elements';

/** The number of leading characters that are searched for the cause of an error. */
const DIAGNOSIS_LENGTH = 50_000;

const HTML_SIGNATURE = /<(?:!doctype html|html|head|body|meta|script|div|h1|p|br)[\s>/]/i;
/** Ordinary pages also load CAPTCHA scripts, so only a title or an interstitial's marker counts. */
const CHALLENGE_SIGNATURE =
  /<title>[^<]{0,80}(?:just a moment|attention required|captcha|client challenge|checking your browser|security check|are you a (?:robot|human)|not a bot|human verification|validate user|pardon our interruption)|_cf_chl_opt|cf-browser-verification|Incapsula incident|captcha-delivery\.com|enable JavaScript and cookies to continue|verify (?:that )?you are (?:a )?human/i;

/**
 * Validates `text` against the limits in one pass, before it is parsed. Throws a `FeedFormatError`
 * unless it is a complete XML document whose root is one of `rootNames`. `expectedType` completes
 * the error message "This is a web page, not …".
 */
export function validateDocument(
  text: string,
  rootNames: string[],
  expectedType = 'a feed',
): ScannedDocument & { rootName: string } {
  if (text.length > MAX_FEED_BYTES)
    throw new FeedFormatError('over-limit', `It is larger than ${MAX_FEED_BYTES / 1e6} MB.`);
  const root = findRootElement(text);
  if (!root || !rootNames.includes(root.name))
    throw diagnoseDocument(text.slice(0, DIAGNOSIS_LENGTH), root?.name, expectedType);
  if (text.slice(0, root.index).includes('<!ENTITY'))
    throw new FeedFormatError('over-limit', 'It declares XML entities, which are not allowed.');
  return { ...scanElements(text.slice(root.index)), rootName: root.name };
}

function diagnoseDocument(
  text: string,
  rootName: string | undefined,
  expectedType: string,
): FeedFormatError {
  if (!text.trim()) return new FeedFormatError('empty', 'It is empty.');
  if (CHALLENGE_SIGNATURE.test(text))
    return new FeedFormatError(
      'challenge',
      `This is the site’s check for robots, not ${expectedType}.`,
    );
  if (rootName && /error|fault|exception/.test(rootName)) {
    const detail = /<(?:message|faultstring)>([^<]{1,200})</i.exec(text)?.[1];
    const suffix = detail ? `: “${stripMarkup(detail)}”` : '.';
    return new FeedFormatError(
      'error-reply',
      `This is the server’s error reply, not ${expectedType}${suffix}`,
    );
  }
  if (rootName === 'opml')
    return new FeedFormatError('not-a-feed', 'This is OPML, a list of feeds, not a feed.');
  if (HTML_SIGNATURE.test(text))
    return new FeedFormatError('web-page', `This is a web page, not ${expectedType}.`);

  return !rootName && /^\s*<\?xml[^<]*$/.test(text)
    ? new FeedFormatError('truncated', 'It is cut off before its end.')
    : new FeedFormatError('not-a-feed', `This is not ${expectedType}.`);
}
