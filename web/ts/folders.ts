// Lists what was dropped, with the files inside folders.

export interface NamedFile {
  /** Its path from the dropped folder down. */
  name: string;
  file: Blob;
}

const maxFiles = 20_000;
const skippedFolder = /^(\..*|node_modules)$/;

export const named = (file: File): NamedFile => ({ name: file.name, file });

async function walk(entry: FileSystemEntry, found: NamedFile[]): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ name: entry.fullPath.slice(1), file });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  while (found.length < maxFiles) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    // What cannot be read, such as a broken link, is left out.
    await Promise.allSettled(batch.filter(({ name }) => !skippedFolder.test(name)).map((child) => walk(child, found)));
  }
}

/** A folder that yields nothing stands as one empty file in it, so that the page can say so. */
export async function filesOf({ items }: DataTransfer): Promise<NamedFile[]> {
  // The items can be read only until the first wait.
  const dropped = [...items].map((item) => ({ file: item.getAsFile(), entry: item.webkitGetAsEntry() }));
  const lists = dropped.map(async ({ file, entry }) => {
    if (!entry?.isDirectory) return file ? [named(file)] : [];
    const found: NamedFile[] = [];
    await walk(entry, found).catch(() => {});
    return found.length > 0 ? found : [{ name: `${entry.name}/`, file: new Blob() }];
  });
  return (await Promise.all(lists)).flat();
}
