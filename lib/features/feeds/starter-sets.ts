import type { FollowableJournal } from '@/lib/model/journal';

export interface StarterSet {
  field: string;
  journals: FollowableJournal[];
}

function createJournal(
  nlmId: string,
  title: string,
  abbreviation: string,
  issns: string,
): FollowableJournal {
  return { nlmId, title, abbreviation, issns: issns.split(' ') };
}

/** NLM IDs, abbreviations and ISSNs match PubMed's records; a unit test verifies this. */
export const STARTER_SETS: StarterSet[] = [
  {
    field: 'General science',
    journals: [
      createJournal('0410462', 'Nature', 'Nature', '0028-0836 1476-4687'),
      createJournal('0404511', 'Science', 'Science', '0036-8075 1095-9203'),
      createJournal('7505876', 'PNAS', 'Proc Natl Acad Sci U S A', '0027-8424 1091-6490'),
      createJournal('101653440', 'Science Advances', 'Sci Adv', '2375-2548'),
      createJournal('101579614', 'eLife', 'Elife', '2050-084X'),
    ],
  },
  {
    field: 'General medicine',
    journals: [
      createJournal(
        '0255562',
        'New England Journal of Medicine',
        'N Engl J Med',
        '0028-4793 1533-4406',
      ),
      createJournal('2985213R', 'The Lancet', 'Lancet', '0140-6736 1474-547X'),
      createJournal('7501160', 'JAMA', 'JAMA', '0098-7484 1538-3598'),
      createJournal('8900488', 'BMJ', 'BMJ', '0959-8138 1756-1833'),
      createJournal('9502015', 'Nature Medicine', 'Nat Med', '1078-8956 1546-170X'),
    ],
  },
  {
    field: 'Cell biology',
    journals: [
      createJournal('0413066', 'Cell', 'Cell', '0092-8674 1097-4172'),
      createJournal('9802571', 'Molecular Cell', 'Mol Cell', '1097-2765 1097-4164'),
      createJournal('100890575', 'Nature Cell Biology', 'Nat Cell Biol', '1465-7392 1476-4679'),
      createJournal('8208664', 'The EMBO Journal', 'EMBO J', '0261-4189 1460-2075'),
      createJournal('101120028', 'Developmental Cell', 'Dev Cell', '1534-5807 1878-1551'),
    ],
  },
  {
    field: 'Genetics and genomics',
    journals: [
      createJournal('9216904', 'Nature Genetics', 'Nat Genet', '1061-4036 1546-1718'),
      createJournal(
        '0370475',
        'American Journal of Human Genetics',
        'Am J Hum Genet',
        '0002-9297 1537-6605',
      ),
      createJournal('101239074', 'PLOS Genetics', 'PLoS Genet', '1553-7390 1553-7404'),
      createJournal(
        '0411011',
        'Nucleic Acids Research',
        'Nucleic Acids Res',
        '0305-1048 1362-4962',
      ),
    ],
  },
  {
    field: 'Neuroscience',
    journals: [
      createJournal('8809320', 'Neuron', 'Neuron', '0896-6273 1097-4199'),
      createJournal('9809671', 'Nature Neuroscience', 'Nat Neurosci', '1097-6256 1546-1726'),
      createJournal('8102140', 'Journal of Neuroscience', 'J Neurosci', '0270-6474 1529-2401'),
      createJournal('9110718', 'Cerebral Cortex', 'Cereb Cortex', '1047-3211 1460-2199'),
    ],
  },
  {
    field: 'Neurology and psychiatry',
    journals: [
      createJournal('0401060', 'Neurology', 'Neurology', '0028-3878 1526-632X'),
      createJournal('101139309', 'The Lancet Neurology', 'Lancet Neurol', '1474-4422 1474-4465'),
      createJournal('101589536', 'JAMA Neurology', 'JAMA Neurol', '2168-6149 2168-6157'),
      createJournal('0372537', 'Brain', 'Brain', '0006-8950 1460-2156'),
      createJournal('101589550', 'JAMA Psychiatry', 'JAMA Psychiatry', '2168-622X 2168-6238'),
      createJournal('9607835', 'Molecular Psychiatry', 'Mol Psychiatry', '1359-4184 1476-5578'),
    ],
  },
  {
    field: 'Cancer',
    journals: [
      createJournal('101130617', 'Cancer Cell', 'Cancer Cell', '1535-6108 1878-3686'),
      createJournal(
        '8309333',
        'Journal of Clinical Oncology',
        'J Clin Oncol',
        '0732-183X 1527-7755',
      ),
      createJournal('2984705R', 'Cancer Research', 'Cancer Res', '0008-5472 1538-7445'),
      createJournal(
        '9502500',
        'Clinical Cancer Research',
        'Clin Cancer Res',
        '1078-0432 1557-3265',
      ),
      createJournal('101652861', 'JAMA Oncology', 'JAMA Oncol', '2374-2437 2374-2445'),
    ],
  },
  {
    field: 'Immunology and infection',
    journals: [
      createJournal('9432918', 'Immunity', 'Immunity', '1074-7613 1097-4180'),
      createJournal('100941354', 'Nature Immunology', 'Nat Immunol', '1529-2908 1529-2916'),
      createJournal(
        '2985109R',
        'Journal of Experimental Medicine',
        'J Exp Med',
        '0022-1007 1540-9538',
      ),
      createJournal(
        '9203213',
        'Clinical Infectious Diseases',
        'Clin Infect Dis',
        '1058-4838 1537-6591',
      ),
      createJournal(
        '9508155',
        'Emerging Infectious Diseases',
        'Emerg Infect Dis',
        '1080-6040 1080-6059',
      ),
    ],
  },
  {
    field: 'Heart and circulation',
    journals: [
      createJournal('0147763', 'Circulation', 'Circulation', '0009-7322 1524-4539'),
      createJournal('8006263', 'European Heart Journal', 'Eur Heart J', '0195-668X 1522-9645'),
      createJournal(
        '8301365',
        'Journal of the American College of Cardiology',
        'J Am Coll Cardiol',
        '0735-1097 1558-3597',
      ),
      createJournal('0047103', 'Circulation Research', 'Circ Res', '0009-7330 1524-4571'),
    ],
  },
  {
    field: 'Public health',
    journals: [
      createJournal(
        '7910653',
        'American Journal of Epidemiology',
        'Am J Epidemiol',
        '0002-9262 1476-6256',
      ),
      createJournal(
        '1254074',
        'American Journal of Public Health',
        'Am J Public Health',
        '0090-0036 1541-0048',
      ),
      createJournal('101699003', 'The Lancet Public Health', 'Lancet Public Health', '2468-2667'),
      createJournal('101231360', 'PLOS Medicine', 'PLoS Med', '1549-1277 1549-1676'),
    ],
  },
  {
    field: 'Ecology and evolution',
    journals: [
      createJournal('0043541', 'Ecology', 'Ecology', '0012-9658 1939-9170'),
      createJournal('101121949', 'Ecology Letters', 'Ecol Lett', '1461-023X 1461-0248'),
      createJournal('0373224', 'Evolution', 'Evolution', '0014-3820 1558-5646'),
      createJournal('9888746', 'Global Change Biology', 'Glob Chang Biol', '1354-1013 1365-2486'),
    ],
  },
  {
    field: 'Methods and computing',
    journals: [
      createJournal('101215604', 'Nature Methods', 'Nat Methods', '1548-7091 1548-7105'),
      createJournal('9604648', 'Nature Biotechnology', 'Nat Biotechnol', '1087-0156 1546-1696'),
      createJournal('9808944', 'Bioinformatics', 'Bioinformatics', '1367-4803 1367-4811'),
      createJournal(
        '101238922',
        'PLOS Computational Biology',
        'PLoS Comput Biol',
        '1553-734X 1553-7358',
      ),
    ],
  },
];

/** The category codes of each field. A set has at most about 100 papers a day. */
export const ARXIV_STARTER_SETS: { field: string; codes: string[] }[] = [
  { field: 'Physics', codes: ['gr-qc', 'hep-ex', 'cond-mat.stat-mech', 'physics.optics'] },
  { field: 'Astronomy', codes: ['astro-ph.CO', 'astro-ph.EP', 'astro-ph.GA', 'astro-ph.SR'] },
  { field: 'Computer science', codes: ['cs.DS', 'cs.DC', 'cs.PL', 'cs.NE'] },
  { field: 'Mathematics', codes: ['math.AG', 'math.CO', 'math.NT', 'math.PR'] },
  { field: 'Economics', codes: ['econ.EM', 'econ.GN', 'econ.TH'] },
];
