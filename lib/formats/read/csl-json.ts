import * as v from 'valibot';
import type { Author } from '@/lib/model/article';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { withSeparatedInitials } from '../given-names';
import { FIELD_NAMES } from '../vocabulary';
import { readMonth } from './dates';
import { MAX_JSON_DEPTH } from './limits';
import {
  toContainerFields,
  isLanguageCode,
  splitKeywords,
  toReference,
  resolveDraftType,
  type ReferenceDraft,
} from './draft';
import { normalizeText, stripFormatting } from './formatted-text';
import { readNames } from './names';
import { parseZoteroExtra } from './zotero-extra';
import { createInvalidEntry, type PendingEntry } from './pending-entry';

// Some programs write a number or an array where the CSL schema requires a string.
const Scalar = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const Text = v.nullish(
  v.union([
    Scalar,
    v.pipe(
      v.array(Scalar),
      v.transform((values) => values.join(', ')),
    ),
  ]),
);

const Name = v.union([v.string(), v.record(v.string(), v.unknown())]);
const Names = v.nullish(
  v.union([
    v.array(Name),
    v.pipe(
      v.string(),
      v.transform((list) => [list]),
    ),
  ]),
  [],
);
const Issued = v.union([
  Scalar,
  v.pipe(
    v.object({
      'date-parts': v.nullish(v.array(v.array(v.nullable(Scalar)))),
      raw: Text,
      literal: Text,
    }),
    v.transform((date) => date['date-parts']?.[0]?.join('-') || date.raw || date.literal),
  ),
]);
/** The `custom` object that Tocsin exports for data that has no CSL variable. */
const Custom = v.object({
  entryType: v.optional(v.string()),
  fields: v.optional(v.record(v.string(), v.string())),
  groups: v.optional(v.array(v.string())),
});
const Item = v.looseObject({
  author: Names,
  editor: Names,
  issued: v.nullish(Issued),
  custom: v.fallback(v.optional(Custom), undefined),
});

export function splitCslEntries(text: string): PendingEntry[] {
  return parseItems(text).map((item, index): PendingEntry => {
    const location = `item ${index + 1}`;
    if (exceedsDepth(item, MAX_JSON_DEPTH))
      return createInvalidEntry(location, '', 'It is nested too deeply.');
    return {
      location,
      source: JSON.stringify(item),
      read: (report, unusedFields) => toReference(createDraft(item, unusedFields), report),
    };
  });
}

/** Returns whether `json` has more than `maxDepth` levels of arrays and objects. */
function exceedsDepth(json: unknown, maxDepth: number): boolean {
  if (typeof json !== 'object' || json === null) return false;
  return maxDepth === 0 || Object.values(json).some((child) => exceedsDepth(child, maxDepth - 1));
}

function parseItems(text: string): unknown[] {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${normalizeText((error as Error).message)}`, {
      cause: error,
    });
  }
  if (Array.isArray(json)) return json;
  return v.is(v.object({ items: v.array(v.unknown()) }), json) ? json.items : [json];
}

function createDraft(json: unknown, unusedFields: Set<string>): ReferenceDraft {
  const { output, success, issues } = v.safeParse(Item, json);
  if (!success) {
    const path = v.getDotPath(issues[0]);
    throw new Error(
      path ? `Its “${path}” is not as CSL-JSON has it.` : 'It is not a CSL-JSON item.',
    );
  }
  const { author, editor, issued, custom } = output;
  const usedNames = new Set(Object.keys(Item.entries));
  const getText = createFieldReader(output, usedNames);
  const type = resolveDraftType('csl', getText('type') ?? 'article-journal');
  const language = getText('language');
  const id = getText('id');
  const extra = parseZoteroExtra(getText('note'));
  // Zotero's `id` is a URL or a row number; Pandoc's is the citation key.
  const isZoteroId = /^\d+$|\//.test(id ?? '');
  // Tocsin exports an arXiv ID both as `number` and as a custom field.
  const isEprintNumber =
    !!custom?.fields?.eprint && getText('number') === `arXiv:${custom.fields.eprint}`;
  const draft: ReferenceDraft = {
    ...type,
    ...(custom?.entryType && { entryType: custom.entryType }),
    key: getText('citation-key') ?? extra.key ?? (isZoteroId ? undefined : id),
    authors: author.flatMap(parseCslName),
    editors: editor.flatMap(parseCslName),
    keywords: splitKeywords(getText('keyword')),
    groups: custom?.groups,
    fields: {
      ...Object.fromEntries(FIELD_NAMES.map(({ bibtex, csl }) => [bibtex, csl && getText(csl)])),
      ...toContainerFields(type, getText('container-title')),
      title: getText('title'),
      abstract: getText('abstract'),
      shortjournal: getText('container-title-short') ?? getText('journalAbbreviation'),
      year: issued ?? undefined,
      volume: getText('volume'),
      number: getText('issue') ?? (isEprintNumber ? undefined : getText('number')),
      pages: getText('page'),
      publisher: getText('publisher'),
      issn: getText('ISSN'),
      doi: getText('DOI') ?? extra.fields.doi,
      pmid: getText('PMID') ?? extra.fields.pmid,
      pmcid: getText('PMCID') ?? extra.fields.pmcid,
      note: isZoteroId ? undefined : extra.rest,
      annote: [getText('annote'), isZoteroId && extra.rest].filter(Boolean).join('; '),
      url: getText('URL'),
      language: isLanguageCode(language) ? undefined : language,
      ...custom?.fields,
    },
    record: {
      month: readMonth(issued ?? ''),
      language: isLanguageCode(language) ? language : undefined,
    },
  };
  for (const [name, value] of Object.entries(output))
    if (value && !usedNames.has(name.toLowerCase())) unusedFields.add(name);
  return draft;
}

/**
 * Returns a case-insensitive getter for the text fields of `object`, which adds each requested name
 * to `usedNames` in lowercase.
 */
function createFieldReader(
  object: Record<string, unknown>,
  usedNames?: Set<string>,
): (name: string) => string | undefined {
  const values = new Map(
    Object.entries(object).map(([name, value]) => [name.toLowerCase(), value]),
  );
  return (name) => {
    usedNames?.add(name.toLowerCase());
    const { success, output } = v.safeParse(Text, values.get(name.toLowerCase()));
    if (!success) throw new Error(`Its “${name}” is not text.`);
    return output?.trim() || undefined;
  };
}

function parseCslName(name: v.InferOutput<typeof Name>): Author | Author[] {
  if (typeof name === 'string') return readNames(name);
  const getText = createFieldReader(name);
  const joinParts = (...parts: string[]): string | undefined =>
    stripFormatting(parts.map(getText).join(' ')) || undefined;
  const family = joinParts('non-dropping-particle', 'family');
  if (family) {
    const givenNames = joinParts('given', 'dropping-particle');
    return withSeparatedInitials(
      omitUndefined({ family, given: givenNames, suffix: joinParts('suffix') }),
    );
  }
  const group = joinParts('literal') ?? joinParts('name') ?? joinParts('given');
  return group ? { group } : [];
}
