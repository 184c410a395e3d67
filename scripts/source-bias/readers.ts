import { readFileSync } from 'node:fs';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import { getSharedPath } from '@/tests/support/shared-data';
import { loadDataset, USER_PROFILES, type DatasetRow, type UserProfile } from '../all-pubmed/pool';

export interface Reader {
  name: string;
  interests: string;
  ownPapers: DatasetRow[];
  /** The papers from which the reader starts, and those that they cite. */
  isKnown: (paper: DatasetRow) => boolean;
  isLiked: (paper: DatasetRow) => boolean;
}

/** A dataset in random order, split into the papers that arrive and those that are only scored. */
export interface Pool {
  streamPapers: DatasetRow[];
  testPapers: DatasetRow[];
  readers: Reader[];
}

interface ResearcherProfile {
  ownPapers: string[];
  laterPapers?: string[];
  subjects?: string[];
}

const MAX_STREAM_SIZE = 2500;
const MAX_STREAM_FRACTION = 0.6;
const PUBMED_DATASET = 'pubmed-mix';

/** Returns the benchmark's readers whose papers have authors and journals, by dataset. */
export function loadPools(seed: number): Pool[] {
  const profilesByDataset = Map.groupBy(
    Object.entries(USER_PROFILES).filter(([, { task }]) => !task),
    ([, { pool = PUBMED_DATASET }]) => pool,
  );
  return [...profilesByDataset].map(([datasetName, profiles]) => {
    const isPubmed = datasetName === PUBMED_DATASET;
    const rows = loadDataset(datasetName).filter(({ subjects }) => subjects ?? !isPubmed);
    const papers = sampleItems(rows, rows.length, createSeededRandom(seed));
    const streamSize = Math.min(MAX_STREAM_SIZE, Math.round(MAX_STREAM_FRACTION * papers.length));
    return {
      streamPapers: papers.slice(0, streamSize),
      testPapers: papers.slice(streamSize),
      readers: [
        ...profiles.map(([name, profile]) => createReader(name, profile, papers)),
        ...(isPubmed ? loadResearchers() : []),
      ],
    };
  });
}

/** Creates a reader who starts from the title of one liked paper. */
function createReader(name: string, profile: UserProfile, papers: DatasetRow[]): Reader {
  const { subjects, liked = [] } = profile;
  const isLiked = (paper: DatasetRow): boolean =>
    subjects ? hasSubject(paper, subjects) : liked.includes(paper.id ?? '');
  const interests = papers.find(isLiked)?.title ?? '';
  return { name, interests, ownPapers: [], isKnown: ({ title }) => title === interests, isLiked };
}

function loadResearchers(): Reader[] {
  const profiles = JSON.parse(
    readFileSync(getSharedPath('ranking/researchers.json'), 'utf8'),
  ) as Record<string, ResearcherProfile>;
  const selectPapers = (pmids: string[]): DatasetRow[] =>
    loadDataset(PUBMED_DATASET).filter(({ pmid = '' }) => pmids.includes(pmid));
  const listCitedPmids = (pmids: string[]): string[] =>
    selectPapers(pmids).flatMap(({ references = [] }) => references);
  return Object.entries(profiles).map(([name, { ownPapers, laterPapers = [], subjects }]) => {
    const knownPmids = new Set([...ownPapers, ...laterPapers, ...listCitedPmids(ownPapers)]);
    const likedPmids = new Set(listCitedPmids(laterPapers));
    return {
      name,
      interests: (subjects ?? []).map((text) => text.split(', ').reverse().join(' ')).join('\n'),
      ownPapers: selectPapers(ownPapers),
      isKnown: ({ pmid = '' }) => knownPmids.has(pmid),
      isLiked: (paper) =>
        subjects ? hasSubject(paper, subjects) : likedPmids.has(paper.pmid ?? ''),
    };
  });
}

function hasSubject(paper: DatasetRow, subjects: string[]): boolean {
  return subjects.some((subject) => paper.subjects?.includes(subject));
}
