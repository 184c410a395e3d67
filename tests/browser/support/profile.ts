import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { waitUntil } from './wait';

const BACKUP_DIRECTORY = 'Tocsin backups';

export interface Download {
  /** Path relative to the downloads directory. */
  name: string;
  path: string;
  text: string;
}

/** A temporary directory for one browser's profile and downloads. */
export class Profile {
  private readonly rootDirectory = mkdtempSync(join(tmpdir(), 'tocsin-'));
  readonly userDataDirectory = this.ensureDirectory('profile');
  readonly indexedDbDirectory = join(this.userDataDirectory, 'Default/IndexedDB');
  readonly downloadsDirectory = this.ensureDirectory('downloads');

  ensureDirectory(name: string): string {
    mkdirSync(join(this.rootDirectory, name), { recursive: true });
    return join(this.rootDirectory, name);
  }

  /** Writes `content` to a file called `name`, for use in a file input, and returns its path. */
  writeFile(name: string, content: string | Uint8Array): string {
    const path = join(this.ensureDirectory('files'), name);
    writeFileSync(path, content);
    return path;
  }

  /**
   * Returns the relative paths of the completed downloads. Omits automatic backups, which can start
   * at any time.
   */
  listDownloads(): string[] {
    return this.listFiles().filter((name) => !name.startsWith(BACKUP_DIRECTORY));
  }

  /** Returns the absolute paths of the automatic backups, sorted by name. */
  listBackups(): string[] {
    const names = this.listFiles().filter((name) => name.startsWith(BACKUP_DIRECTORY));
    return names.sort().map((name) => join(this.downloadsDirectory, name));
  }

  private listFiles(): string[] {
    const names = readdirSync(this.downloadsDirectory, { recursive: true, encoding: 'utf8' });
    return names.filter((name) => {
      const stats = statSync(join(this.downloadsDirectory, name), { throwIfNoEntry: false });
      return (
        stats?.isFile() && stats.size > 0 && !/(^|[/\\])\.|\.(crdownload|part|tmp)$/.test(name)
      );
    });
  }

  /** Runs `action` and returns the new file that it downloads, from a page or from the worker. */
  async captureDownload(action: () => Promise<unknown>, timeoutMs?: number): Promise<Download> {
    const existingNames = this.listDownloads();
    await action();
    const findNewDownload = (): string | undefined =>
      this.listDownloads().find((fileName) => !existingNames.includes(fileName));
    const name = await waitUntil('a download', findNewDownload, timeoutMs);
    const path = join(this.downloadsDirectory, name);
    return { name, path, text: readFileSync(path, 'utf8') };
  }

  remove(): Promise<void> {
    return rm(this.rootDirectory, { recursive: true, force: true, maxRetries: 10 });
  }
}
