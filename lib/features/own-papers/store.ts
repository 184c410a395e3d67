import { partition } from 'es-toolkit';
import { saveArticles } from '@/lib/db/articles';
import { pushUndoStep, runCommand } from '@/lib/db/commands';
import { db } from '@/lib/db/database';
import { followFeeds, type NewFeed } from '@/lib/db/feeds';
import { appendInterests } from '@/lib/db/interests';
import { getPrimaryAliases } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import { toJournalFeed, type FollowableJournal } from '@/lib/model/journal';
import {
  ADDITION_STEP_KIND,
  listAdditions,
  putAddition,
  withAdditionsLock,
  type AuthorIdentity,
  type OwnPaperAddition,
} from './additions';
import { putDecision, removeDecision } from './decisions';
import { resendFlags, updateFlags } from './flags';
import type { NewPaperProposal } from './new-paper-state';
import type { OwnPaper } from './weights';

export interface AddOwnPapersRequest {
  topicId: string;
  papers: OwnPaper[];
  name?: string;
  author?: AuthorIdentity;
  isByOthers?: boolean;
  citedRecords?: ArticleRecord[];
  journals?: FollowableJournal[];
  categoryFeeds?: NewFeed[];
  interests?: string[];
}

/**
 * Stores the papers and their cited works, follows the journals and categories and names the
 * interests, in one transaction.
 */
export function addOwnPapers(request: AddOwnPapersRequest): Promise<void> {
  const { topicId, papers, name = 'Your papers', citedRecords = [], journals = [] } = request;
  const addedAt = Date.now();
  const id = crypto.randomUUID();
  const storeAddition = async (): Promise<void> => {
    const paperIds = await saveArticles(papers.map(({ record }) => ({ record })));
    const citedIds = await saveArticles(citedRecords.map((record) => ({ record })));
    const followResults = await followFeeds([
      ...journals.map(toJournalFeed),
      ...(request.categoryFeeds ?? []),
    ]);
    const names = await appendInterests(topicId, request.interests ?? []);
    await putAddition({
      id,
      name,
      ...(request.author && { author: request.author }),
      ...(request.isByOthers && { isByOthers: true }),
      topicId,
      addedAt,
      papers: papers.map(({ record, isLead }) => ({ alias: getPrimaryAliases(record)[0], isLead })),
      feedIds: followResults.filter(({ isNew }) => isNew).map(({ feed }) => feed.id),
      ...(names.length > 0 && { interests: { topicId, names } }),
    });
    await resendFlags([...paperIds, ...citedIds]);
    await updateFlags(citedIds);
    await pushUndoStep({
      label: 'Papers added',
      inverse: { kind: ADDITION_STEP_KIND, payload: id },
    });
  };
  return withAdditionsLock(() => db.transaction('rw', db.tables, storeAddition));
}

export function setAdditionTopic(addition: OwnPaperAddition, topicId: string): Promise<void> {
  return runCommand({ label: 'Papers moved to another topic', tables: [db.settings] }, () =>
    putAddition({ ...addition, topicId }),
  );
}

export function setAdditionAuthorship(
  addition: OwnPaperAddition,
  isByOthers: boolean,
): Promise<void> {
  const label = `Papers marked as ${isByOthers ? 'your supervisor’s' : 'yours'}`;
  return runCommand({ label, tables: [db.settings] }, () =>
    putAddition({ ...addition, isByOthers }),
  );
}

/**
 * Removes the paper with `aliases` from every addition, and unflags the works that only this paper
 * cites. The paper is not proposed again.
 */
export function removeOwnPaper(aliases: string[]): Promise<void> {
  const tables = [db.settings, db.flags, db.articles];
  return runCommand({ label: 'Paper removed', tables }, async () => {
    for (const addition of await listAdditions()) {
      const [removedPapers, papers] = partition(addition.papers, ({ alias }) =>
        aliases.includes(alias),
      );
      for (const { alias, isAccepted } of removedPapers) {
        const subject = { additionId: addition.id, alias };
        if (isAccepted) await removeDecision({ ...subject, verdict: 'accepted' });
        else await putAddition({ ...addition, papers });
        await putDecision({ ...subject, verdict: 'refused' });
      }
    }
    await updateFlags();
  });
}

type ProposalSubject = Pick<NewPaperProposal, 'addition' | 'record' | 'isLead'>;

/** Stores the proposed paper as one of its addition's. */
export async function acceptProposal({ addition, record, isLead }: ProposalSubject): Promise<void> {
  const ids = await saveArticles([{ record }]);
  const label = `Added to ${addition.isByOthers ? 'your supervisor’s papers' : 'My papers'}`;
  await runCommand({ label, tables: [db.settings, db.flags, db.articles] }, async () => {
    const [alias] = getPrimaryAliases(record);
    await putDecision({ additionId: addition.id, alias, verdict: 'accepted', isLead });
    await resendFlags(ids);
    await updateFlags();
  });
}

export function refuseProposal({ addition, record }: ProposalSubject): Promise<void> {
  const [alias] = getPrimaryAliases(record);
  return runCommand({ label: 'Paper refused', tables: [db.settings] }, () =>
    putDecision({ additionId: addition.id, alias, verdict: 'refused' }),
  );
}
