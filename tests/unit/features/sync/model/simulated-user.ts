import { uniqBy } from 'es-toolkit';
import { expect } from 'vitest';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { undoStep } from '@/lib/db/undo';
import { getDeviceId } from '@/lib/db/user-data-rows';
import { createBackup } from '@/lib/features/backup/backup';
import { findPrunableIds, pruneArticles } from '@/tests/support/pruning';
import { assignKeys } from '@/lib/features/citation-keys/assign-keys';
import { flagAsExported } from '@/lib/features/export/exported-flag';
import { cleanUpUndoneAdditions } from '@/lib/features/own-papers/cleanup';
import { requestDeviceRemoval } from '@/lib/features/sync/remove-device';
import { PRECEDENCE_TIMES } from '@/lib/model/precedence';
import { DAY_MS, HOUR_MS } from '@/lib/model/time/days';
import { UNDO_HANDLERS } from '@/tests/support/undo-handlers';
import { restoreFile, storeRecord } from '../../backup/profiles';
import { findOrphanedRows, serializeUndoableData } from './device-state';
import { Expectations } from './expectations';
import { SimulatedDevice, withWriteLimit } from './simulated-device';
import { USER_COMMANDS } from './user-commands';
import { FEED_PAPERS, getSubject, PAPERS } from './works';

const FETCHED_PAPERS = [...PAPERS, ...FEED_PAPERS];

const CLOCK_SKEWS_MS = [0, 0, 2 * HOUR_MS, -3 * DAY_MS, 365 * DAY_MS, -365 * DAY_MS];

const VERSION_FIELDS = ['changedAt', 'commandId', ...PRECEDENCE_TIMES];

/** The relative frequency of each of the user's methods in a history. */
const EVENT_WEIGHTS = {
  runCommand: 42,
  runConflictingCommands: 7,
  sync: 26,
  undoEarlierCommand: 7,
  exportArticle: 5,
  prune: 2,
  setClock: 3,
  copyProfile: 2,
  reinstall: 1,
  removeDevice: 1,
};
const EVENTS = Object.entries(EVENT_WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));

/** The first command of each list conflicts with each of the others. */
const CONFLICTING_COMMANDS = [
  ['star', 'dislike', 'skip', 'delete', 'finishDay', 'unmark'],
  ['appendToNote', 'appendToNote', 'rewriteNote'],
  ['addInterest', 'addInterest', 'removeInterest'],
];

/** One user who acts at random on three devices. `syncDevice(index)` syncs the active device. */
export class SimulatedUser {
  actionLog = [];
  expectations = new Expectations();
  devices = [0, 1, 2].map((index) =>
    Object.assign(new SimulatedDevice(index), { syncedAt: 0, exportedKeys: new Map() }),
  );
  allExportedKeys = [];
  deviceIds = [];
  time = Date.UTC(2027, 0, 1);
  tokenCount = 0;

  constructor(random, syncDevice) {
    this.random = random;
    this.syncDevice = syncDevice;
    this.hasUnreliableClocks = this.draw(0.5);
  }

  draw(probability) {
    return this.random() < probability;
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  createToken() {
    return `w${this.tokenCount++}x`;
  }

  log(message) {
    this.actionLog.push(`${this.device.index}: ${message}`);
  }

  switchTo(device) {
    this.device = device;
    device.activate((this.time += 3 * HOUR_MS));
  }

  async runOnEachDevice(operation) {
    const results = [];
    for (const device of this.devices) {
      this.switchTo(device);
      results.push(await operation(device));
    }
    return results;
  }

  async runRandomEvent() {
    this.switchTo(this.draw(0.4) && this.device ? this.device : this.pick(this.devices));
    await this[this.pick(EVENTS)]();
  }

  /** Picks up to `count` stored or newly fetched articles. */
  async pickArticles(count) {
    const storedIds = await db.articles.toCollection().primaryKeys();
    const ids = this.contestedPaper ? [await storeRecord(this.contestedPaper)] : [];
    while (ids.length < count)
      ids.push(
        (this.draw(0.8) && this.pick(storedIds)) || (await storeRecord(this.pick(FETCHED_PAPERS))),
      );
    const articles = uniqBy(await getArticles(ids), getSubject);
    return { articles, ids: articles.map(({ id }) => id), subjects: articles.map(getSubject) };
  }

  /** A wrong clock can order a new star before the removal of an old one. */
  createStar(subject) {
    const isOptional = this.hasUnreliableClocks && this.findStars(subject).length > 0;
    return { kind: 'star', subject, isOptional, device: this.device, time: this.time };
  }

  findStars(subject) {
    return this.expectations.findFacts((fact) => fact.kind === 'star' && fact.subject === subject);
  }

  /** Returns the stars on `subject`, unless the active device cannot have seen any of them. */
  findReplaceableStars(subject) {
    const stars = this.findStars(subject);
    const isKnown = ({ device, time }) => device === this.device || time < this.device.syncedAt;
    return stars.some(isKnown) ? stars : [];
  }

  /** Sometimes fills the disk during `operation`, which is then repeated with free space. */
  async runWithQuotaErrors(operation) {
    if (this.draw(0.9)) return operation();
    try {
      return await withWriteLimit(Math.floor(8 * this.random()), operation);
    } catch (error) {
      if (error.name !== 'QuotaExceededError') throw error;
      this.log('(disk full)');
      await withWriteLimit(0, createBackup);
      return operation();
    }
  }

  /** Runs a command, and may undo it at once or after other devices have received it. */
  async runCommand(name = this.pick(Object.keys(USER_COMMANDS))) {
    const command = await USER_COMMANDS[name](this);
    if (!command) return;
    const undoTime = this.pick(['never', 'never', 'never', 'never', 'now', 'afterSync']);
    const isBackedUp = undoTime === 'now' && this.draw(0.5);
    // A backup repairs the versions of rows written under a wrong clock, which no undo reverts.
    if (isBackedUp) await createBackup();
    // Another device may have merged the rows, so the undo of a shared merge writes new versions.
    const omittedFields = isBackedUp && name === 'resolveDuplicates' ? VERSION_FIELDS : [];
    const stateBefore = undoTime === 'now' && (await serializeUndoableData(omittedFields));
    const previousStep = await getLatestStep();
    const facts = [command.added, command.removed].map((list = []) =>
      list.map(({ value }) => value),
    );
    this.log(`${name} ${command.subjects ?? ''} ${command.detail ?? facts.join(' -')}`);
    await this.runWithQuotaErrors(command.run);
    const step = await getLatestStep();
    const hasStep = step?.id !== previousStep?.id;
    this.expectations.record(hasStep ? step.id : undefined, command);
    if (undoTime === 'afterSync' && hasStep) await this.syncWithOtherDevice();
    if (isBackedUp) {
      this.log('back up');
      await createBackup();
    }
    if (undoTime !== 'never') while (await this.undoLatestStep(previousStep));
    if (stateBefore)
      expect(await serializeUndoableData(omittedFields), 'state after undo').toEqual(stateBefore);
  }

  /** Runs commands on one row from two devices, with no sync between them. */
  async runConflictingCommands() {
    const [firstName, ...otherNames] = this.pick(CONFLICTING_COMMANDS);
    this.contestedPaper = this.pick(FETCHED_PAPERS);
    const names = [firstName, this.pick(otherNames)];
    for (const name of this.draw(0.5) ? names : names.toReversed()) {
      this.switchTo(this.pickOtherDevice());
      await this.runCommand(name);
    }
    this.contestedPaper = undefined;
  }

  /** Returns false if the latest step is `retainedStep`, or there is none. */
  async undoLatestStep(retainedStep?) {
    const step = await getLatestStep();
    if (!step || step.id === retainedStep?.id) return false;
    this.log(`undo ${step.label}`);
    await this.runWithQuotaErrors(() => undoStep(step.id, UNDO_HANDLERS));
    await this.runServices();
    this.expectations.recordUndo(step.id);
    return true;
  }

  async undoEarlierCommand() {
    await this.undoLatestStep();
  }

  async sync() {
    this.log('sync');
    this.device.syncedAt = this.time;
    await this.runWithQuotaErrors(() => this.syncDevice(this.device.index));
    await this.runServices();
  }

  /** Does what the worker's services do after a merge or an undo. */
  async runServices() {
    await cleanUpUndoneAdditions();
    expect(await findOrphanedRows()).toEqual([]);
  }

  async syncWithOtherDevice() {
    const { device } = this;
    for (const nextDevice of [device, this.pickOtherDevice(), device]) {
      this.switchTo(nextDevice);
      await this.sync();
    }
  }

  pickOtherDevice() {
    return this.pick(this.devices.filter((device) => device !== this.device));
  }

  async exportArticle() {
    const { articles, ids, subjects } = await this.pickArticles(1);
    const [key] = (await this.runWithQuotaErrors(() => assignKeys(articles))).get(ids[0]);
    await this.runWithQuotaErrors(() => flagAsExported(ids));
    this.log(`export ${subjects} as ${key}`);
    this.expectations.record(undefined, { subjects });
    this.allExportedKeys.push(key);
    this.device.exportedKeys.getOrInsert(key, subjects[0]);
  }

  async prune() {
    this.log('prune');
    await pruneArticles(await findPrunableIds(Infinity));
  }

  setClock() {
    if (!this.hasUnreliableClocks) return;
    this.device.clockSkewMs = this.pick(CLOCK_SKEWS_MS);
    this.log(`set clock ${this.device.clockSkewMs / DAY_MS} days off`);
  }

  /**
   * Overwrites the active profile with a copy of another, which first restores its backup. Both then
   * upload a change, possibly before either receives the other's.
   */
  async copyProfile() {
    const [target, source] = [this.device, this.pickOtherDevice()];
    this.log(`copy profile ${source.index}`);
    const backup = await createBackup();
    this.switchTo(source);
    await restoreFile(backup);
    await this.sync();
    this.switchTo(target);
    await target.copyFrom(source, this.time);
    source.syncedAt = target.syncedAt = this.time;
    target.exportedKeys = new Map(source.exportedKeys);
    for (const device of [source, target]) {
      this.switchTo(device);
      await this.runCommand('tag');
      await this.sync();
    }
  }

  /** Starts over with an empty profile and its last backup. */
  async reinstall() {
    this.log('reinstall');
    this.deviceIds.push(await getDeviceId());
    const backup = await createBackup();
    this.device.erase(this.time);
    await restoreFile(backup);
    await this.runServices();
  }

  /** Removes a reinstalled device from the remote or, by mistake, one that is still in use. */
  async removeDevice() {
    const { device } = this;
    this.switchTo(this.pickOtherDevice());
    const deviceId = this.pick([...this.deviceIds, await getDeviceId()]);
    this.switchTo(device);
    this.log(`remove device ${deviceId}`);
    if (deviceId !== (await getDeviceId())) await requestDeviceRemoval(deviceId);
  }
}

const getLatestStep = () => db.undoSteps.toCollection().last();
