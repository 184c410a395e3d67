import { uniqBy } from 'es-toolkit';
import * as v from 'valibot';
import { isZipFile, readFileText } from '@/lib/formats/read/file-text';
import {
  isStarterText,
  MAX_STARTER_MEGABYTES,
  STARTER_FORMAT,
} from '@/lib/formats/read/starter-signature';
import type { FeedRequest } from '@/lib/model/feed';
import { toFeedId } from '@/lib/model/feed-id';
import { parseFeedUrl } from '@/lib/model/feed-url';
import type { LabeledPapers } from '@/lib/model/labeled-paper';

const STARTER_VERSION = 1;

/** Applies separately to the liked and the boring papers. */
export const MAX_PAPER_COUNT = 300;
export const MAX_NAME_LENGTH = 300;
export const MAX_TEXT_LENGTH = 5000;
export const MAX_CATEGORY_COUNT = 12;
const MAX_FEED_COUNT = 1000;
const MAX_INTEREST_COUNT = 200;
const MAX_AUTHOR_COUNT = 12;
const MAX_QUERY_LENGTH = 20_000;

export type StarterFeed = FeedRequest & { title: string };

export interface StarterFile extends LabeledPapers {
  feeds: StarterFeed[];
  interests: string[];
}

/** Applies NFC and collapses whitespace, so that a text is one line with one representation. */
export const normalizeText = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

const createTextSchema = (maxLength: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.transform(normalizeText), v.maxLength(maxLength));
const createPatternSchema = (pattern: RegExp): v.GenericSchema<string> =>
  v.pipe(v.string(), v.regex(pattern));
const createListSchema = <Item>(
  item: v.GenericSchema<unknown, Item>,
  maxLength: number,
): v.GenericSchema<unknown, Item[]> =>
  // Checks the length first, so that an oversized list is rejected without reading its items.
  v.pipe(v.custom<unknown[]>(Array.isArray), v.maxLength(maxLength), v.array(item));

const nameSchema = createTextSchema(MAX_NAME_LENGTH);
const textSchema = createTextSchema(MAX_TEXT_LENGTH);
const titleSchema = createTextSchema(MAX_QUERY_LENGTH);
// Identifiers are interpolated into requests, so they must not contain query syntax.
const issnsSchema = createListSchema(createPatternSchema(/^\d{4}-\d{3}[\dX]$/i), 20);
const querySchema = v.pipe(createTextSchema(MAX_QUERY_LENGTH), v.nonEmpty());
/** Yields the address that would be requested, so that the preview shows its real host. */
const feedUrlSchema = v.pipe(
  textSchema,
  v.transform((text) => parseFeedUrl(text)?.href ?? ''),
  v.nonEmpty(),
);

// `v.object` strips unknown keys, so these schemas are the allow-list for writing and for reading.
const feedSchema = v.variant('kind', [
  v.object({
    kind: v.literal('journal'),
    title: titleSchema,
    nlmId: createPatternSchema(/^\w{1,20}$/),
    abbreviation: v.optional(nameSchema),
    issns: issnsSchema,
  }),
  v.object({
    kind: v.literal('crossref'),
    title: titleSchema,
    issns: v.pipe(issnsSchema, v.nonEmpty()),
  }),
  v.object({
    kind: v.literal('preprints'),
    title: titleSchema,
    server: v.picklist(['biorxiv', 'medrxiv']),
    subject: nameSchema,
  }),
  v.object({
    kind: v.picklist(['search', 'author']),
    title: titleSchema,
    query: querySchema,
  }),
  v.object({
    kind: v.literal('arxiv'),
    title: titleSchema,
    scope: v.picklist(['category', 'search', 'author']),
    terms: querySchema,
  }),
  v.object({
    kind: v.literal('publisher'),
    title: titleSchema,
    url: feedUrlSchema,
    issns: issnsSchema,
  }),
]);

const papersSchema = createListSchema(
  v.object({
    pmid: v.optional(nameSchema),
    doi: v.optional(nameSchema),
    title: textSchema,
    abstract: textSchema,
    authors: createListSchema(nameSchema, MAX_AUTHOR_COUNT),
    journal: v.optional(nameSchema),
    categories: v.optional(createListSchema(nameSchema, MAX_CATEGORY_COUNT)),
  }),
  MAX_PAPER_COUNT,
);

const contentSchema = v.object({
  feeds: v.pipe(
    createListSchema(feedSchema, MAX_FEED_COUNT),
    v.transform((feeds) => uniqBy(feeds, toFeedId)),
  ),
  interests: createListSchema(textSchema, MAX_INTEREST_COUNT),
  liked: papersSchema,
  boring: papersSchema,
});

const headerSchema = v.object({
  format: v.literal(STARTER_FORMAT),
  version: v.pipe(v.number(), v.minValue(1)),
});

const SIZE_LIMIT = {
  maxBytes: MAX_STARTER_MEGABYTES * 1_000_000,
  message: `This file holds over ${MAX_STARTER_MEGABYTES} MB, which is more than a starter file can.`,
};

export const isEmptyStarterFile = ({ feeds, interests, liked, boring }: StarterFile): boolean =>
  [feeds, interests, liked, boring].every(({ length }) => length === 0);

/** Returns the allowed fields of `input` in canonical order, or throws `createError`'s result. */
function parseContent(input: unknown, createError: (detail: string) => Error): StarterFile {
  const result = v.safeParse(contentSchema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const reason =
    issue.type === 'max_length'
      ? `is over the limit of ${String(issue.requirement)}`
      : 'is invalid';
  throw createError(`“${v.getDotPath(issue)}” ${reason}`);
}

/** Writes JSON in ASCII, which no mail program or editor can decode wrongly. */
export function serializeStarterFile(input: StarterFile): Blob {
  const content = parseContent(input, (detail) => new Error(`The field ${detail}.`));
  const json = JSON.stringify(
    { format: STARTER_FORMAT, version: STARTER_VERSION, ...content },
    undefined,
    1,
  ).replace(/[^\n -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  if (json.length >= SIZE_LIMIT.maxBytes) throw new Error(SIZE_LIMIT.message);
  return new Blob([json, '\n'], { type: 'application/json' });
}

/** Validates the whole file, and throws a user-facing error if any part is invalid. */
export async function readStarterFile(file: Blob): Promise<StarterFile> {
  if (await isZipFile(file)) throw new Error('This is a ZIP archive. Unpack it first.');
  // Mail programs indent with no-break spaces, which JSON does not allow.
  const text = (await readFileText(file, SIZE_LIMIT)).replaceAll('\u00a0', ' ').trim();
  if (text === '') throw new Error('This file is empty.');
  if (!isStarterText(text))
    throw new Error('This is not a starter file. To bring in a reference file, use Import.');
  const createDamageError = (detail: string): Error =>
    new Error(`This starter file is damaged: ${detail}. Ask for a new copy.`);
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!parsed.success) throw createDamageError('it is cut short or garbled');
  if (!v.is(headerSchema, parsed.output)) throw createDamageError('it has no version');
  if (parsed.output.version > STARTER_VERSION)
    throw new Error('This starter file was made by a newer Tocsin. Update Tocsin, then try again.');
  const content = parseContent(parsed.output, createDamageError);
  if (isEmptyStarterFile(content))
    throw new Error('This starter file holds no journals, interests or marks.');
  return content;
}

/** Returns a digest of a parsed file, which is independent of its encoding and layout. */
export async function computeContentId(content: StarterFile): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(content));
  return new DataView(await crypto.subtle.digest('SHA-256', bytes)).getBigUint64(0).toString(36);
}
