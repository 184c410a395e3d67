import { isEqual, sortBy, union, uniq } from 'es-toolkit';
import { toTitleAlias } from '@/lib/model/aliases';
import type { Article } from '@/lib/model/article';
import {
  buildAliases,
  mergeArticles,
  toPortableArticle,
  type PortableArticle,
} from '@/lib/model/merge-articles';
import { matchFirstAuthors, matchTitles } from '@/lib/model/field-matching';
import { computeFingerprint, fillFingerprint, type Fingerprint } from '@/lib/model/fingerprint';
import { DecisionIndex } from '@/lib/model/identity-decisions';
import { compareHistories } from '@/lib/model/import-history';
import { applyEprint, flattenEntry } from '@/lib/model/imported-record';
import { getImports, type ImportedEntry, type LibraryEntry } from '@/lib/model/library';
import { toFullRecord } from '@/lib/model/merge-imports';
import { normalizeRecord } from '@/lib/model/merge-records';
import type { QualifierInput } from '@/lib/model/qualifiers';
import { isLikelyVersionPair, canBeVersionPair } from '@/lib/model/same-work';
import { getSignatureAlias, getSignatures } from '@/lib/model/signatures';
import { WorkIndex } from '@/lib/model/work-index';
import type { IncomingRecord } from '@/lib/sources/source';
import { DraftMatcher, type MatchableWork } from './draft-matcher';

/** An article pending a write to the table, which assigns an id if it has none. */
export interface ArticleDraft extends MatchableWork, Partial<Pick<Article, 'id' | 'versionIds'>> {
  /** Set once this draft has been merged into another as a duplicate. */
  mergedInto?: ArticleDraft;
}

/** A record that has not yet been matched against the stored articles. */
export interface IncomingArticle
  extends Omit<MatchableWork, 'signatures'>, Pick<IncomingRecord, 'targetArticleId'> {
  /** True if the record is from a backup or another device, and so may be stale. */
  isRestored?: boolean;
  /** The entries of the imported file from which the record was built. */
  fileEntries?: ImportedEntry[];
}

/** `entry` is the file entry from which `record` was parsed, if any. */
export function fromIncomingRecord({
  record,
  feedIds = [],
  targetArticleId,
  entry,
}: IncomingRecord & { entry?: QualifierInput }): IncomingArticle {
  const fields = toPortableArticle(normalizeRecord(record));
  const fingerprint = computeFingerprint(record, entry);
  const aliases = buildAliases(fingerprint, []);
  const article = applyEprint({ ...fields, aliases, feedIds, arrivedAt: Date.now() }, entry);
  const entryFingerprint = entry && fingerprint.isTyped ? fingerprint : undefined;
  return { article, fingerprint, entryFingerprint, targetArticleId };
}

export function fromRestoredArticle(
  restoredArticle: PortableArticle & Partial<Article>,
  entry?: ImportedEntry,
): IncomingArticle {
  const article = applyEprint(toPortableArticle(restoredArticle), entry);
  const fingerprint = computeFingerprint(article, entry);
  article.aliases = buildAliases(fingerprint, article.aliases);
  const entryFingerprint = computeEntryFingerprint(fingerprint, entry);
  return { article, fingerprint, entryFingerprint, isRestored: true };
}

/** `entry` is the flattened library entry of the article with `fingerprint`. */
function computeEntryFingerprint(
  fingerprint: Fingerprint,
  entry?: ImportedEntry,
): Fingerprint | undefined {
  if (!entry?.asImported) return undefined;
  return fingerprint.isTyped
    ? fingerprint
    : computeFingerprint(toFullRecord(entry.asImported), entry);
}

/** Adds the signatures and entry fields of `work` to the `draft` that it is merged into. */
function addIdentity(draft: ArticleDraft, { signatures, entryFingerprint }: MatchableWork): void {
  draft.signatures = union(draft.signatures, signatures);
  if (entryFingerprint)
    draft.entryFingerprint = fillFingerprint(
      draft.entryFingerprint ?? entryFingerprint,
      entryFingerprint,
    );
}

/** Reference managers assign wrong arXiv IDs, so an entry's link needs a matching title or author. */
function isPlausibleVersionLink(left: MatchableWork, right: MatchableWork): boolean {
  const isImportedLink = [left, right].some(
    ({ article }) => article.eprint?.isPublished || article.borrowed?.includes('otherVersions'),
  );
  return (
    canBeVersionPair(left.fingerprint, right.fingerprint) &&
    (!isImportedLink ||
      [matchTitles, matchFirstAuthors].some((match) => match(left.fingerprint, right.fingerprint)))
  );
}

export function getIncomingSignatures(incoming: IncomingArticle): string[] {
  return getSignatures(incoming.article, incoming.imports ?? incoming.fileEntries);
}

/** Prefers a stored article with feeds as the survivor, because an inbox may reference its id. */
export function sortBySurvival<Draft extends Pick<ArticleDraft, 'id' | 'article'>>(
  drafts: Draft[],
): Draft[] {
  return sortBy(drafts, [
    ({ id }) => id === undefined,
    ({ article }) => article.feedIds.length === 0,
  ]);
}

export function resolveMergedDraft(draft: ArticleDraft): ArticleDraft {
  return draft.mergedInto ? resolveMergedDraft(draft.mergedInto) : draft;
}

/** Valid only after the drafts have been written. */
export function getDraftId(draft: ArticleDraft): number {
  return resolveMergedDraft(draft).id as number;
}

/**
 * Matches incoming records to articles in memory and tracks the resulting inserts, updates and
 * merges.
 */
export class ArticleDrafts {
  readonly changedDrafts = new Set<ArticleDraft>();
  /** The stored articles that were identified as duplicates. */
  readonly duplicates = new Set<ArticleDraft>();
  /** The number of articles that are new to the inbox. */
  newInboxCount = 0;
  private readonly index = new WorkIndex<ArticleDraft>();
  private readonly matcher: DraftMatcher<ArticleDraft>;
  private readonly draftsById = new Map<number | undefined, ArticleDraft>();
  /** The drafts, keyed by each alias in their `otherVersions`. */
  private readonly draftsByVersionAlias = new Map<string, Set<ArticleDraft>>();

  private readonly preprintTitleAliases = new Set<string>();

  constructor(
    storedArticles: Article[],
    entriesById?: Map<number, LibraryEntry | undefined>,
    readonly decisions = new DecisionIndex(),
  ) {
    this.matcher = new DraftMatcher(this.index, decisions);
    for (const article of sortBy(storedArticles, ['id']))
      this.loadArticle(article, entriesById?.get(article.id));
  }

  /** Adds or refreshes the draft of a stored article, whose library entry is `entry`. */
  loadArticle(storedArticle: Article, entry?: LibraryEntry): void {
    const { id, versionIds } = storedArticle;
    const article = toPortableArticle(storedArticle);
    const previousDraft = this.draftsById.get(id);
    const isTyped = article.source === 'import';
    const flatEntry = entry && flattenEntry(entry);
    const fingerprint = computeFingerprint(article, isTyped ? flatEntry : undefined);
    fingerprint.qualifiers ??= previousDraft?.fingerprint.qualifiers;
    const imports = entry && getImports(entry);
    const signatures = this.getSignatures({ article, fingerprint, imports });
    const fields = {
      id,
      versionIds,
      article,
      fingerprint,
      entryFingerprint:
        computeEntryFingerprint(fingerprint, flatEntry) ?? previousDraft?.entryFingerprint,
      imports,
      signatures: union(previousDraft?.signatures ?? [], signatures),
    };
    // Recomputes the aliases, because a release 1.0 article lacks its title alias until it is
    // migrated.
    this.addToIndexes(
      Object.assign(previousDraft ?? {}, fields),
      buildAliases(fingerprint, article.aliases),
    );
  }

  /** Returns the drafts that have a row in the table. */
  listStored(): ArticleDraft[] {
    return [...this.draftsById.values()];
  }

  getById(id?: number): ArticleDraft | undefined {
    const draft = this.draftsById.get(id);
    return draft && resolveMergedDraft(draft);
  }

  getOrLoad(article: Article): ArticleDraft {
    if (!this.draftsById.has(article.id)) this.loadArticle(article);
    return this.getById(article.id) as ArticleDraft;
  }

  /**
   * Inserts `incoming` or merges it into the matching draft, first merging any duplicates that it
   * reveals. Returns the resulting draft.
   */
  upsert(incoming: IncomingArticle): ArticleDraft {
    const { article, fingerprint, entryFingerprint, imports = [], isRestored = false } = incoming;
    const matches = this.find(incoming);
    if (article.feedIds.length > 0 && matches.every((match) => match.article.feedIds.length === 0))
      this.newInboxCount++;
    const signatures = this.getSignatures(incoming);
    const work = { article, fingerprint, entryFingerprint, signatures };
    if (matches.length === 0) return this.update(work, article, fingerprint);
    const [survivor, ...duplicates] = sortBySurvival(matches);
    addIdentity(survivor, work);
    // The record's other entries must find the draft, although its fields may differ from theirs.
    if (this.decisions.hasAny(signatures))
      this.index.add(survivor, signatures.map(getSignatureAlias));
    let mergedArticle = survivor.article;
    for (const duplicate of duplicates)
      mergedArticle = this.mergeDuplicate(duplicate, survivor, mergedArticle);
    // Imported metadata is applied through the library entry instead, so that the import can be
    // undone.
    if (!fingerprint.isTyped || isRestored || article.feedIds.length > 0)
      mergedArticle = mergeArticles(mergedArticle, article, isRestored);
    const isUnchanged = duplicates.length === 0 && isEqual(mergedArticle, survivor.article);
    if (!isUnchanged) this.update(survivor, mergedArticle);
    if (fingerprint.qualifiers) {
      // Otherwise a draft with missing fields would also match a later file entry that conflicts with
      // this one. A restored correction takes precedence, because it will replace the stored fields.
      const isCorrection =
        fingerprint.isTyped &&
        survivor.fingerprint.isTyped &&
        survivor.imports &&
        compareHistories(imports, survivor.imports) > 0;
      survivor.fingerprint = isCorrection
        ? fillFingerprint(fingerprint, survivor.fingerprint)
        : fillFingerprint(survivor.fingerprint, fingerprint);
      this.index.add(survivor);
    }
    return survivor;
  }

  /** Returns the draft that matches the record, followed by any duplicates of it. */
  find(incoming: IncomingArticle): ArticleDraft[] {
    const work = { ...incoming, signatures: this.getSignatures(incoming) };
    return this.matcher.find(work, this.getById(incoming.targetArticleId));
  }

  /** Merges into `draft` the drafts that the user has decided are the same work. */
  mergeLinked(draft: ArticleDraft): void {
    if (draft.mergedInto) return;
    const linkedDrafts = this.matcher.findLinked(draft);
    const [survivor, ...duplicates] = sortBySurvival(union([draft], linkedDrafts));
    for (const duplicate of duplicates)
      this.update(survivor, this.mergeDuplicate(duplicate, survivor, survivor.article));
  }

  private getSignatures(incoming: IncomingArticle): string[] {
    return this.decisions.isEmpty ? [] : getIncomingSignatures(incoming);
  }

  update(
    draft: ArticleDraft,
    article: PortableArticle,
    fingerprint: Fingerprint = {
      ...computeFingerprint(article),
      qualifiers: draft.fingerprint.qualifiers,
    },
  ): ArticleDraft {
    this.addToIndexes(Object.assign(draft, { article, fingerprint }));
    this.changedDrafts.add(draft);
    return draft;
  }

  /** Records the `id` under which `draft` was written. */
  assignId(draft: ArticleDraft, id: number): void {
    this.draftsById.set(id, Object.assign(draft, { id }));
  }

  /** Returns a preprint's journal versions, or a journal article's preprints. */
  findVersions(draft: ArticleDraft): ArticleDraft[] {
    const { article, fingerprint } = draft;
    const referringDrafts = article.aliases.flatMap((alias) => [
      ...(this.draftsByVersionAlias.get(alias) ?? []),
    ]);
    const titleKey = toTitleAlias(fingerprint);
    const hasSameTitlePreprint = this.preprintTitleAliases.has(titleKey);
    if (!article.otherVersions && referringDrafts.length === 0 && !hasSameTitlePreprint) return [];
    const linkedDrafts = [
      ...this.index.findByAliases(article.otherVersions ?? []),
      ...referringDrafts.map(resolveMergedDraft),
    ];
    return uniq([
      ...linkedDrafts.filter((candidate) => isPlausibleVersionLink(draft, candidate)),
      ...this.index
        .findByAliases([titleKey])
        .filter((candidate) => isLikelyVersionPair(fingerprint, candidate.fingerprint)),
    ]);
  }

  private mergeDuplicate(
    duplicate: ArticleDraft,
    survivor: ArticleDraft,
    mergedArticle: PortableArticle,
  ): PortableArticle {
    duplicate.mergedInto = survivor;
    addIdentity(survivor, duplicate);
    this.index.remove(duplicate);
    this.changedDrafts.delete(duplicate);
    if (duplicate.id !== undefined) this.duplicates.add(duplicate);
    return mergeArticles(mergedArticle, duplicate.article, true);
  }

  private addToIndexes(draft: ArticleDraft, aliases = draft.article.aliases): void {
    if (draft.id !== undefined) this.draftsById.set(draft.id, draft);
    this.index.add(draft, aliases);
    if (draft.fingerprint.form === 'preprint')
      this.preprintTitleAliases.add(toTitleAlias(draft.fingerprint));
    for (const alias of draft.article.otherVersions ?? []) {
      this.draftsByVersionAlias.set(
        alias,
        (this.draftsByVersionAlias.get(alias) ?? new Set<ArticleDraft>()).add(draft),
      );
    }
  }
}
