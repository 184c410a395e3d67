import { isPlainObject, isString, omit } from 'es-toolkit';
import * as v from 'valibot';
import {
  CONTENT_RULES,
  findInvalidField,
  isChangedAt,
  isStringArray,
  isTimestamp,
  referencesArticle,
  VERSION_RULES,
} from '@/lib/db/row-rules';
import type { UserDataTableName } from '@/lib/db/table-names';
import { isValidKey } from '@/lib/formats/keys/unique';
import { ARTICLE_KINDS } from '@/lib/model/article';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { MAX_FEATURE_VALUE } from '@/lib/model/model-features';
import type { RichText } from '@/lib/model/rich-text';
import { listVersions, type RowHistory } from '@/lib/model/row-history';
import { PROBABILITY_THRESHOLDS } from '@/lib/model/stop-rule';
import type { PortableArticle, PortableRow } from './format';

// The schemas validate only the fields that the UI depends on. Other fields pass through unchanged.
// Lists use `v.custom`, because `v.array` would copy each of a library's millions of elements.

const stringSchema = v.string();
const stringArraySchema = v.custom<string[]>(isStringArray);
const nonEmptyStringSchema = v.pipe(stringSchema, v.nonEmpty());
const numberSchema = v.pipe(v.number(), v.finite());
/**
 * Accepts null, because JSON serializes NaN as null and one such value must not invalidate the
 * whole backup.
 */
const nullishNumberSchema = v.nullish(numberSchema);
const featureValueSchema = v.pipe(
  numberSchema,
  v.minValue(-MAX_FEATURE_VALUE),
  v.maxValue(MAX_FEATURE_VALUE),
);
export const timestampSchema = v.custom<number>(isTimestamp);
const changedAtSchema = v.custom<number>(isChangedAt);

const TEXT_STYLES: unknown[] = ['italic', 'bold', 'subscript', 'superscript'];

const isRichText = (value: unknown): boolean =>
  Array.isArray(value) &&
  value.every(
    (node) =>
      isString(node) ||
      (isPlainObject(node) &&
        ('tex' in node ? isString(node.tex) : TEXT_STYLES.includes(node.style)) &&
        isRichText(node.children)),
  );

const isOptionalString = (value: unknown): boolean => value === undefined || isString(value);

const isAuthor = (author: Record<string, unknown> | null): boolean =>
  isString(author?.group) ||
  (isString(author?.family) &&
    [author.given, author.initials, author.suffix].every(isOptionalString));

const richTextSchema = v.custom<RichText>(isRichText);

const createOptionalStringEntries = (...names: string[]): v.ObjectEntries =>
  v.entriesFromList(names, v.optional(stringSchema));

const authorsSchema = v.custom((value) => Array.isArray(value) && value.every(isAuthor));

const abstractSchema = v.array(v.object({ label: v.optional(stringSchema), text: richTextSchema }));

const recordSchema = v.object({
  source: nonEmptyStringSchema,
  form: v.picklist(['article', 'preprint', 'book', 'chapter', 'other']),
  kind: v.picklist(ARTICLE_KINDS),
  ids: v.object(createOptionalStringEntries('pmid', 'doi', 'pmcid')),
  title: richTextSchema,
  abstract: abstractSchema,
  isAbstractFromFeed: v.optional(v.literal(true)),
  authors: authorsSchema,
  editors: v.optional(authorsSchema),
  keywords: stringArraySchema,
  mesh: stringArraySchema,
  references: stringArraySchema,
  otherVersions: v.optional(stringArraySchema),
  eprint: v.optional(v.object({ arxivId: v.string(), isPublished: v.boolean() })),
  arxivCategories: v.optional(stringArraySchema),
  journal: v.optional(
    v.object({
      title: stringSchema,
      issns: stringArraySchema,
      ...createOptionalStringEntries('abbreviation', 'nlmId'),
    }),
  ),
  year: nullishNumberSchema,
  month: nullishNumberSchema,
  notices: v.optional(
    v.array(
      v.object({
        type: v.picklist(['retraction', 'concern', 'erratum']),
        ...createOptionalStringEntries('pmid', 'citation'),
      }),
    ),
  ),
  ...createOptionalStringEntries(
    'bookTitle',
    'publisher',
    'volume',
    'issue',
    'pages',
    'articleNumber',
  ),
  ...createOptionalStringEntries(
    'lastAuthorAffiliation',
    'language',
    'url',
    'pdfUrl',
    'createdOn',
    'pmcReleaseOn',
    'announcedOn',
    'publisherFeedId',
  ),
});

const importedEntrySchema = v.object({
  ...createOptionalStringEntries('entryType', 'importId', 'key'),
  fields: v.record(stringSchema, stringSchema),
  groups: stringArraySchema,
  asImported: v.optional(v.partial(recordSchema)),
  tex: v.optional(v.record(stringSchema, stringSchema)),
  claimIds: v.optional(stringArraySchema),
  priorUses: v.optional(v.array(numberSchema)),
});

const articleSchema = v.object({
  ...recordSchema.entries,
  replacedAbstract: v.optional(abstractSchema),
  aliases: stringArraySchema,
  feedIds: stringArraySchema,
  arrivedAt: timestampSchema,
});

/** The replacement for each required article field that is invalid. */
const ARTICLE_DEFAULTS: PortableArticle = {
  source: 'import',
  form: 'other',
  kind: 'research',
  ids: {},
  title: [],
  abstract: [],
  authors: [],
  keywords: [],
  mesh: [],
  references: [],
  aliases: [],
  feedIds: [],
  arrivedAt: 0,
};

const stopRuleSchema = v.variant('kind', [
  v.object({ kind: v.picklist(Object.keys(PROBABILITY_THRESHOLDS)) }),
  v.object({ kind: v.literal('share'), share: numberSchema }),
  v.object({ kind: v.literal('count'), count: numberSchema }),
]);

/** Returns the schema for the versions of one topic field. */
function createVersionsSchema(
  value: v.GenericSchema,
): v.OptionalSchema<v.GenericSchema, undefined> {
  const version = v.object({
    changedAt: changedAtSchema,
    commandId: v.optional(stringSchema),
    value,
  });
  return v.optional(v.pipe(v.array(version), v.nonEmpty()));
}

/** The checks that a file needs in addition to `CONTENT_RULES`, which also apply to each write. */
const ROW_SCHEMAS: Partial<Record<UserDataTableName, v.GenericSchema>> = {
  feeds: v.variant('kind', [
    v.object({ kind: v.literal('journal'), nlmId: stringSchema, issns: stringArraySchema }),
    v.object({ kind: v.picklist(['search', 'author']), query: stringSchema }),
    v.object({ kind: v.literal('preprints'), server: stringSchema, subject: stringSchema }),
    v.object({ kind: v.literal('crossref'), issns: stringArraySchema }),
    v.object({
      kind: v.literal('arxiv'),
      scope: v.picklist(['category', 'search', 'author']),
      terms: stringSchema,
    }),
    v.object({
      kind: v.literal('publisher'),
      url: v.pipe(
        stringSchema,
        v.check((url) => parseFeedUrl(url) !== undefined),
      ),
      issns: stringArraySchema,
    }),
  ]),
  topics: v.object({
    stopRule: stopRuleSchema,
    versions: v.optional(
      v.objectWithRest(
        {
          ...v.entriesFromList(
            ['name', 'interests', 'interestsLayout'],
            createVersionsSchema(stringSchema),
          ),
          stopRule: createVersionsSchema(stopRuleSchema),
          removed: createVersionsSchema(v.optional(v.literal(true))),
        },
        createVersionsSchema(v.optional(v.unknown())),
      ),
    ),
  }),
  marks: v.object({
    shown: v.optional(
      v.object({
        position: numberSchema,
        probability: nullishNumberSchema,
        score: nullishNumberSchema,
        features: v.optional(v.record(stringSchema, featureValueSchema)),
      }),
    ),
  }),
  notes: v.object({
    ancestors: v.optional(v.record(stringSchema, changedAtSchema)),
    bases: v.optional(
      v.array(v.object({ text: stringSchema, versions: v.record(stringSchema, changedAtSchema) })),
    ),
  }),
  citationKeys: v.object({ key: v.pipe(stringSchema, v.check(isValidKey)) }),
  libraryEntries: v.object({
    ...importedEntrySchema.entries,
    earlier: v.optional(v.array(importedEntrySchema)),
  }),
};

export function isValidRow(table: UserDataTableName, row: PortableRow): boolean {
  const schema = ROW_SCHEMAS[table];
  return (
    !findInvalidField(VERSION_RULES, row) &&
    !findInvalidField(CONTENT_RULES[table], row) &&
    row.articleId === undefined &&
    (row.article !== undefined) === referencesArticle(table) &&
    (!schema || v.is(schema, row)) &&
    // An undo can make any superseded version the visible one.
    (!row.superseded ||
      listVersions(row as PortableRow & RowHistory).every((version) =>
        isValidRow(table, { ...version, article: row.article, superseded: undefined }),
      ))
  );
}

/**
 * Returns `row` itself if it is a valid article, and otherwise a copy with its invalid fields reset,
 * so that they do not cost the article's marks and notes. Returns undefined if neither a title nor
 * an identifier remains.
 */
export function repairArticle(row: Record<string, unknown>): PortableArticle | undefined {
  const { issues } = v.safeParse(articleSchema, row);
  if (!issues) return row as unknown as PortableArticle;
  const invalidFields = issues.map(({ path }) => String(path?.[0].key));
  const article = { ...ARTICLE_DEFAULTS, ...omit(row, invalidFields) };
  return article.title.length > 0 || Object.keys(article.ids).length > 0 ? article : undefined;
}
