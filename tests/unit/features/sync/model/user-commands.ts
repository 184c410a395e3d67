import { getArticleTags } from '@/lib/db/annotations';
import { changeSetting } from '@/lib/db/change-setting';
import { db } from '@/lib/db/database';
import { runFollowCommand, setFeedOptions, unfollowFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { removeTag } from '@/lib/db/tag-input';
import { addTopic, editTopic, listTopics, renameTopic, setTopicRemoved } from '@/lib/db/topics';
import { markArticles, setDeleted, setRead, unmarkArticles } from '@/lib/db/user-actions';
import { defineSetting } from '@/lib/db/values';
import { setWatched } from '@/lib/features/cites-yours/set-watched';
import { keepWorksApart, mergeWorks, splitWork } from '@/lib/features/identity/commands';
import { listMergedWorks } from '@/lib/features/identity/merged-works';
import { getStoredWorks } from '@/lib/features/identity/stored-works';
import { dismissArticles } from '@/lib/features/inbox/dismiss-articles';
import {
  addInterest,
  addRules,
  correctBelief,
  deleteRule,
  resetBelief,
} from '@/lib/features/interests/commands';
import { addStyles, listAddedStyles, removeStyle } from '@/lib/features/references/styles';
import { listAdditions } from '@/lib/features/own-papers/additions';
import {
  acceptProposal,
  addOwnPapers,
  refuseProposal,
  removeOwnPaper,
  setAdditionAuthorship,
} from '@/lib/features/own-papers/store';
import { acceptStarterFile } from '@/lib/features/starter-file/accept';
import { commitDraft } from '@/lib/db/draft-field';
import { NOTE_FIELD, TAG_FIELD } from '@/lib/ui/reader/annotation-fields';
import {
  dequeueArticles,
  postponeArticles,
  requeueArticles,
} from '@/lib/features/reading-queue/commands';
import { INTERESTS_FIELD } from '@/lib/ui/topic-fields';
import { createArxivFeed } from '@/tests/support/feeds';
import { importRecords } from '../../backup/profiles';
import { DUPLICATE_WORKS, getSubject, PAPERS, SIMILAR_WORKS } from './works';

const JOURNALS = ['Bog Letters', 'Fen Reviews'].map((title, index) => ({
  kind: 'journal',
  title,
  nlmId: `999000${index}`,
  issns: [],
}));

const FEEDS = [
  ...JOURNALS,
  createArxivFeed(),
  { kind: 'publisher', title: 'Fen Soils', url: 'https://press.example/rss', issns: [] },
];

/**
 * Each function makes its random choices and returns `{ run, subjects, added, removed }`, or nothing
 * if it does not apply. `run` performs the command, and is repeated after a quota error.
 */
export const USER_COMMANDS = {
  star: (user) => planMark(user, 'starred', 1),
  starSeveral: (user) => planMark(user, 'starred', 3),
  like: (user) => planMark(user, 'interesting', 1),
  dislike: (user) => planMark(user, 'boring', 1),
  skip: (user) => planMark(user, 'skipped', 1),
  unmark: (user) => planStarRemoval(user, (ids) => unmarkArticles('main', ids)),
  delete: (user) => planStarRemoval(user, (ids) => setDeleted('main', ids, true)),
  restore: (user) => planArticleCommand(user, (ids) => setDeleted('main', ids, false)),
  finishDay: (user) =>
    planArticleCommand(user, ([articleId]) => dismissArticles('main', [{ articleId }])),
  read: (user, isRead = user.draw(0.7)) =>
    planArticleCommand(user, (ids) => setRead('main', ids, isRead)),
  postpone: (user, delay = user.pick(['week', 'month'])) =>
    planArticleCommand(user, (ids) => postponeArticles('main', ids, delay), 2),
  dequeue: (user) => planStarRemoval(user, (ids) => dequeueArticles('main', ids)),
  requeue: (user) => planArticleCommand(user, (ids) => requeueArticles('main', ids)),
  watch: (user, isWatched = user.draw(0.7)) =>
    planArticleCommand(user, (ids) => setWatched(ids, isWatched)),

  async tag(user) {
    const { ids, subjects } = await user.pickArticles(user.pick([1, 2]));
    const isUnique = user.draw(0.6);
    const value = isUnique ? user.createToken() : user.pick(['bog', 'Bog']);
    return {
      subjects,
      added: isUnique ? subjects.map((subject) => ({ kind: 'tag', subject, value })) : [],
      run: () => commitDraft(TAG_FIELD, createDraft(ids, '', value)),
    };
  },
  async untag(user) {
    const { ids, subjects } = await user.pickArticles(1);
    const name = user.pick(await getArticleTags(ids[0]));
    const removed = user.expectations.findFacts(
      ({ subject, value }) => subject === subjects[0] && value === name,
    );
    return name && { subjects, removed, run: () => removeTag(name, ids[0]) };
  },

  appendToNote: (user) => planNoteEdit(user, { appends: true }),
  rewriteNote: (user) => planNoteEdit(user, { removes: true, appends: user.draw(0.5) }),
  addInterest: (user) => planTopicTextEdit(user, INTERESTS_FIELD, { appends: true }),
  removeInterest: (user) => planTopicTextEdit(user, INTERESTS_FIELD, { removes: true }),
  nameInterest: (user, value = user.createToken()) => ({
    subjects: ['interests'],
    added: [{ kind: 'interests', subject: 'interests', value }],
    run: () => addInterest('main', value),
  }),
  addWord: (user, value = user.createToken()) => ({
    subjects: ['always'],
    added: [{ kind: 'always', subject: 'always', value }],
    run: () => addRules('main', 'always', [value]),
  }),
  async removeWord(user) {
    const word = user.pick((await listTopics())[0].always);
    const removed = user.expectations.findFacts(({ value }) => value === word);
    return word && { subjects: ['always'], removed, run: () => deleteRule('main', 'always', word) };
  },
  correctBelief(user) {
    const belief = {
      kind: user.pick(['subject', 'word']),
      text: user.pick(['bog', 'Bogs', 'fen']),
    };
    const level = user.pick(['more', 'less', 'removed', undefined]);
    return {
      run: () => (level ? correctBelief('main', belief, level) : resetBelief('main', belief)),
    };
  },

  async addTopic(user) {
    const name = user.pick(['Grant', 'Review']);
    const isNew = (await listTopics()).every((topic) => topic.name !== name);
    return isNew && { run: () => addTopic(name) };
  },
  async changeTopic(user) {
    const topic = user.pick((await listTopics()).slice(1));
    const name = user.createToken();
    const hiddenKinds = user.pick([[], ['review'], ['news']]);
    const run = user.pick([
      () => renameTopic(topic.id, name),
      () => setTopicRemoved(topic, true),
      () => editTopic(topic.id, { hiddenKinds }, { label: 'Types changed' }),
    ]);
    return topic && { run };
  },
  follow: (user, feed = user.pick(FEEDS)) => ({ run: () => runFollowCommand([feed]) }),
  async changeFeed(user) {
    const feed = user.pick(await listFeeds());
    const title = user.createToken();
    const run = user.pick([() => unfollowFeeds([feed]), () => setFeedOptions(feed, { title })]);
    return feed && { run };
  },
  changeSetting: (user, value = user.createToken()) => ({
    run: () => changeSetting(defineSetting('keyword', ''), value, { label: 'Setting changed' }),
  }),
  addStyle: (
    user,
    id = user.pick(['example.org/a', 'example.org/b']),
    title = user.createToken(),
  ) => ({
    run: () => addStyles([{ id, title, xml: '<style/>' }]),
  }),
  async removeStyle(user) {
    const style = user.pick(await listAddedStyles());
    return style && { run: () => removeStyle(style.id) };
  },

  importPapers(user) {
    const papers = [...new Set([user.pick(PAPERS), user.pick(PAPERS)])];
    const records = papers.map(({ ids: { pmid, doi }, createdOn, ...record }) => ({
      ...record,
      source: 'import',
      ids: user.pick([{}, { pmid }, { doi }, { pmid, doi }]),
    }));
    const keys = papers.map(({ ids }) => user.pick([undefined, 'mine', `paper${ids.pmid}`]));
    return planImport(records, keys);
  },
  importOtherWorks: (user) =>
    planImport(
      user.pick([SIMILAR_WORKS, [user.pick(SIMILAR_WORKS)], DUPLICATE_WORKS]),
      user.pick([[], ['mine', 'other']]),
    ),
  startFromName(user) {
    const [record, citedRecord] = [user.pick(PAPERS), user.pick(PAPERS)];
    const request = {
      topicId: 'main',
      papers: [{ record, isLead: true }],
      citedRecords: [citedRecord],
      journals: [user.pick(JOURNALS)],
      author: { names: ['Ona Tarwick'], source: 'arxiv' },
      categoryFeeds: [createArxivFeed()],
    };
    return { subjects: [record, citedRecord].map(getSubject), run: () => addOwnPapers(request) };
  },
  acceptStarterFile(user) {
    const content = {
      feeds: [user.pick(FEEDS)],
      interests: [],
      liked: [{ ...user.pick(PAPERS).ids, title: 'Bog moss', abstract: '', authors: [] }],
      boring: [],
    };
    return { run: () => acceptStarterFile({ content, fileName: 'starter.json', topicId: 'main' }) };
  },
  async changeAuthorship() {
    const [addition] = await listAdditions();
    return (
      addition && { subjects: [], run: () => setAdditionAuthorship(addition, !addition.isByOthers) }
    );
  },
  async answerProposal(user) {
    const [addition] = await listAdditions();
    const record = user.pick(PAPERS);
    const answer = user.pick([acceptProposal, refuseProposal]);
    return (
      addition && {
        subjects: [getSubject(record)],
        run: () => answer({ addition, record, isLead: true }),
      }
    );
  },
  async disownPaper(user) {
    const { articles, subjects } = await user.pickArticles(1);
    return { subjects, run: () => removeOwnPaper(articles[0].aliases) };
  },

  async resolveDuplicates(user) {
    const subject = getSubject(DUPLICATE_WORKS[0]);
    const ids = await db.articles
      .filter((article) => getSubject(article) === subject)
      .primaryKeys();
    const resolvePair = user.draw(0.8) ? mergeWorks : keepWorksApart;
    return ids.length === 2 && { subjects: [subject], run: () => resolvePair(ids) };
  },
  async split(user) {
    const works = await getStoredWorks(await db.libraryEntries.toCollection().primaryKeys());
    const work = user.pick(works.filter((candidate) => listMergedWorks(candidate).length > 1));
    if (!work) return undefined;
    const { signatures } = user.pick(listMergedWorks(work));
    const subject = getSubject(work.article);
    return {
      subjects: [subject],
      added: [{ kind: 'split', subject, isOptional: true }],
      run: () => splitWork(work.article.id, signatures),
    };
  },
};

const createDraft = (target, base, text) => ({ id: crypto.randomUUID(), target, base, text });

async function planArticleCommand(user, runCommand, articleCount = 1) {
  const { ids, subjects } = await user.pickArticles(articleCount);
  return { subjects, run: () => runCommand(ids) };
}

async function planStarRemoval(user, runCommand) {
  const command = await planArticleCommand(user, runCommand);
  return { ...command, removed: user.findReplaceableStars(command.subjects[0]) };
}

async function planMark(user, verdict, articleCount) {
  const markedAt = Date.now();
  const runCommand = (ids) =>
    markArticles(
      ids.map((articleId) => ({ topicId: 'main', articleId, verdict, markedAt, how: 'single' })),
    );
  if (verdict !== 'starred') return planStarRemoval(user, runCommand);
  const command = await planArticleCommand(user, runCommand, articleCount);
  return { ...command, added: command.subjects.map((subject) => user.createStar(subject)) };
}

async function planNoteEdit(user, options) {
  const { ids, subjects } = await user.pickArticles(1);
  const separator = user.pick([' ', '\n']);
  return planTextEdit(user, NOTE_FIELD, ids[0], subjects[0], { ...options, separator });
}

const planTopicTextEdit = (user, field, options) =>
  planTextEdit(user, field, 'main', field.name, { ...options, separator: '\n' });

/** Removes one token from the field's text, or appends a new one, or both. */
async function planTextEdit(user, field, target, subject, { removes, appends, separator }) {
  const base = await field.read(target);
  const removedToken = removes && user.pick(base.match(/\S+/g) ?? []);
  const value = appends && user.createToken();
  const remainder = removedToken
    ? base.replace(new RegExp(`${removedToken}\\s*`), '').trim()
    : base;
  const draft = createDraft(target, base, [remainder, value].filter(Boolean).join(separator));
  return {
    subjects: [subject],
    added: value ? [{ kind: field.name, subject, value }] : [],
    removed: user.expectations.findFacts(({ value }) => value && value === removedToken),
    run: () => commitDraft(field, draft),
  };
}

const planImport = (records, keys) => ({
  subjects: records.map(getSubject),
  detail: JSON.stringify([records.map(({ ids }) => ids), keys]),
  run: () => importRecords(records, keys),
});
